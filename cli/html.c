#include "views/html/html.h"
#include "analysis/load/inputs.h"
#include "base/figures.h"
#include "cli/view.h"

#include <string.h>

/* Two profiles may be two parts of one run, or the same part of two runs. */
static bool are_two_results(struct hl_operands paths)
{
    if (paths.count != 2)
        return false;
    if (hl_is_folder(paths.at[0]) && hl_is_folder(paths.at[1]))
        return true;

    struct hl_error reported_later;
    struct hl_load_options addresses_only = {};
    struct hl_model *a = hl_model_load(&paths.at[0], 1, &addresses_only, &reported_later);
    struct hl_model *b = hl_model_load(&paths.at[1], 1, &addresses_only, &reported_later);
    bool two = a && b && a->run_id != b->run_id && a->ranks.at[0].number == b->ranks.at[0].number;

    if (a)
        hl_model_free(a);
    if (b)
        hl_model_free(b);
    return two;
}

static void say_what_was_written(const struct hl_page *page)
{
    const char *name = strcmp(page->path, "-") == 0 ? "the page" : page->path;

    if (page->source_lines)
        hl_say("wrote %s, with the sampled parts of your source (%s of %s); --no-source leaves "
               "them out",
               name, hl_show_counted(page->source_lines, "line").text,
               hl_show_counted(page->source_files, "file").text);
    else
        hl_say("wrote %s, with no source text", name);
}

int hl_command_html(int argc, char **argv)
{
    struct hl_view view = {};
    struct hl_page page = {};
    struct hl_error error;
    const struct hl_option options[] = {
        {"output", 'o', "FILE", "the page to write; - is stdout", hl_take_output, &page.path},
        {"no-source", 0, nullptr, "leave out the text of the source; names and assembly stay",
         hl_take_flag, &page.without_source},
        {},
    };
    struct hl_operands paths = hl_parse_options(
        argc, argv,
        &(struct hl_usage){
            .operands = "[PATH... | BEFORE AFTER] -o FILE",
            .description = "Writes one page to explore a run in a browser. It needs no server and "
                           "no network, and holds the sampled parts of the source. " HL_PATH_HELP
                           "\nGiven two results, the page also compares them.",
            .options = options,
            .shared = hl_view_options(&view, HL_VIEW_FILTERS | HL_VIEW_SYMBOLS)});

    if (!page.path)
        hl_usage_error("where should the page go? Give -o FILE, as in -o profile.html");
    if (are_two_results(paths)) {
        page.before = hl_view_load(&view, (struct hl_operands){paths.at, 1}, HL_PAGE_PARTS);
        paths = (struct hl_operands){paths.at + 1, 1};
    }
    page.model = hl_view_load(&view, paths, HL_PAGE_PARTS);
    if (!hl_write_page(&page, &error)) {
        hl_say("%s", error.text);
        return hl_view_abandon(&view);
    }
    say_what_was_written(&page);
    return hl_view_finish(&view);
}

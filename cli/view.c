#include "cli/view.h"

#include "analysis/find.h"
#include "cli/suggest.h"
#include "views/candidates.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool is_profile(const char *path)
{
    char start[sizeof HL_MAGIC] = "";
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : nullptr;
    bool found = file && fgets(start, sizeof start, file) && strcmp(start, HL_MAGIC) == 0;

    if (file)
        fclose(file);
    return found;
}

bool hl_take_output(const struct hl_option *option, const char *text, struct hl_error *error)
{
    if (is_profile(text))
        return hl_fail(error, "%s is a profile, which would be lost", text);
    return hl_take_text(option, text, error);
}

static bool take_folder(const struct hl_option *option, const char *text, struct hl_error *error)
{
    struct stat status;

    if (stat(text, &status) != 0)
        return hl_fail(error, "%s: %s", text, strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return hl_fail(error, "%s is not a folder", text);
    HL_PUSH(*(hl_text_list *)option->target, text);
    return true;
}

static bool take_path_map(const struct hl_option *option, const char *text, struct hl_error *error)
{
    if (*text == '=' || !strchr(text, '='))
        return hl_fail(error, "'%s' is not of the form OLD=NEW", text);
    HL_PUSH(*(hl_text_list *)option->target, text);
    return true;
}

/* A second --rank would silently replace the first. */
static bool take_filter(const struct hl_option *option, const char *text, struct hl_error *error)
{
    if (*(const char **)option->target)
        return hl_fail(error, "given twice; a list takes commas");
    return hl_take_text(option, text, error);
}

const struct hl_option *hl_view_options(struct hl_view *view, unsigned groups)
{
    struct hl_filters *filters = &view->filters;
    const struct {
        enum hl_view_group group;
        struct hl_option option;
    } all[] = {
        {HL_VIEW_OUTPUT,
         {"output", 'o', "FILE", "write to FILE", hl_take_output, &view->output_path}},
        {HL_VIEW_FILTERS,
         {"rank", 0, "LIST", "only these ranks, such as 0,4-7", take_filter, &filters->rank}},
        {HL_VIEW_FILTERS,
         {"thread", 0, "LIST", "only these threads, by number (0 is the main one) or by name",
          take_filter, &filters->thread}},
        {HL_VIEW_FILTERS,
         {"region", 0, "NAME", "only inside this region", take_filter, &filters->region}},
        {HL_VIEW_FILTERS,
         {"from", 0, "TIME", "only after TIME from the start: 2.5, 200ms, 1:30", hl_take_text,
          &filters->from}},
        {HL_VIEW_FILTERS, {"to", 0, "TIME", "only up to TIME", hl_take_text, &filters->to}},
        {HL_VIEW_SYMBOLS,
         {"debug-dir", 0, "DIR", "look here too for debug files and moved binaries", take_folder,
          &view->debug_dirs}},
        {HL_VIEW_SYMBOLS,
         {"source-dir", 0, "DIR", "look here too for source files", take_folder,
          &view->source_dirs}},
        {HL_VIEW_SYMBOLS,
         {"path-map", 0, "OLD=NEW", "read paths that start with OLD from NEW", take_path_map,
          &view->path_maps}},
    };

    for (size_t i = 0; i < HL_COUNT_OF(all); i++)
        if (all[i].group & groups)
            HL_PUSH(view->options, all[i].option);
    HL_PUSH(view->options, (struct hl_option){});
    return view->options.at;
}

const struct hl_symbol_options *hl_view_symbols(struct hl_view *view)
{
    view->symbols.debug_dirs = view->debug_dirs.at;
    view->symbols.debug_dir_count = view->debug_dirs.count;
    view->symbols.source_dirs = view->source_dirs.at;
    view->symbols.source_dir_count = view->source_dirs.count;
    view->symbols.path_maps = view->path_maps.at;
    view->symbols.path_map_count = view->path_maps.count;
    return &view->symbols;
}

[[noreturn]] static void give_up(struct hl_view *view, const struct hl_error *error)
{
    hl_say("%s", error->text);
    exit(hl_view_abandon(view));
}

struct hl_model *hl_view_load(struct hl_view *view, struct hl_operands paths, unsigned parts)
{
    struct hl_load_options options = {
        .parts = parts, .filters = view->filters, .symbols = hl_view_symbols(view)};
    struct hl_error error;

    if (!hl_check_filters(&view->filters, &error))
        hl_usage_error("%s", error.text);
    struct hl_model *model = hl_model_load(paths.at, paths.count, &options, &error);
    if (!model)
        give_up(view, &error);
    HL_PUSH(view->models, model);
    if (!view->quiet)
        hl_model_say_problems(model);
    return model;
}

static void say_no_match(const struct hl_model *model, const char *text)
{
    struct hl_suggestion suggestion = {.typed = text};

    HL_EACH(function, model->functions)
        hl_suggestion_consider(&suggestion, function->short_name);
    if (suggestion.best && strcmp(suggestion.best, text) != 0)
        hl_say("no sampled function matches '%s'; did you mean '%s'?", text, suggestion.best);
    else
        hl_say("no sampled function matches '%s'; 'hotline report --by function' lists them", text);
}

hl_id hl_view_function(const struct hl_model *model, const char *text)
{
    struct hl_matches matches = hl_find_function(model, text);
    hl_id function = matches.count == 1 ? matches.at[0].function : HL_NONE;

    if (!matches.count)
        say_no_match(model, text);
    if (matches.count > 1) {
        struct hl_terminal out = hl_terminal_on(stderr);
        hl_say("'%s' matches %zu functions; name one of them:", text, matches.count);
        hl_print_candidates(&out, model, &matches);
    }
    free(matches.at);
    return function;
}

FILE *hl_view_open(struct hl_view *view)
{
    struct hl_output output;
    struct hl_error error;

    if (!hl_output_open(&output, view->output_path, &error))
        give_up(view, &error);
    view->output = output;
    return output.stream;
}

static void free_view(struct hl_view *view)
{
    HL_EACH(model, view->models)
        hl_model_free(*model);
    free(view->models.at);
    free(view->options.at);
    free(view->debug_dirs.at);
    free(view->source_dirs.at);
    free(view->path_maps.at);
}

int hl_view_finish(struct hl_view *view)
{
    struct hl_error error;
    bool written = !view->output.stream || hl_output_commit(&view->output, &error);

    if (!written)
        hl_say("%s", error.text);
    free_view(view);
    return written ? HL_EXIT_SUCCESS : HL_EXIT_FAILURE;
}

int hl_view_abandon(struct hl_view *view)
{
    if (view->output.stream)
        hl_output_discard(&view->output);
    free_view(view);
    return HL_EXIT_FAILURE;
}

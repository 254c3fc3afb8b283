/* The page's files, and the parts of them that it holds. */
#include "views/html/draft.h"

#include <string.h>

enum { LINES_AROUND = 4, LONGEST_LINE = 400 };

hl_id hl_draft_file(struct hl_run_draft *draft, const char *file)
{
    if (!file)
        return HL_NONE;
    hl_id id = hl_intern_id(&draft->paths, file, strlen(file));
    if (id == json_array_size(draft->files))
        json_array_append_new(draft->files,
                              json_pack("{so s{}}", "path", hl_json_text(file), "lines"));
    return id;
}

static const char *warning_for(enum hl_source_state state)
{
    switch (state) {
    case HL_SOURCE_MISSING:
        return "not found: try --source-dir or --path-map";
    case HL_SOURCE_CHANGED:
        return "edited since the run: this is the text that ran";
    case HL_SOURCE_SUSPECT:
        return "edited after the build: its lines may not match";
    default:
        return nullptr;
    }
}

static void add_line(struct hl_page *page, json_t *lines, struct hl_symbols *symbols,
                     const char *file, unsigned line)
{
    char number[sizeof "4294967295"], shortened[LONGEST_LINE + sizeof "..."];

    sprintf(number, "%u", line);
    const char *text =
        json_object_get(lines, number) ? nullptr : hl_symbols_source_line(symbols, file, line);
    if (!text)
        return;
    snprintf(shortened, sizeof shortened, "%.*s%s", LONGEST_LINE, text,
             strnlen(text, LONGEST_LINE + 1) > LONGEST_LINE ? "..." : "");
    page->source_files += !json_object_size(lines);
    page->source_lines++;
    hl_json_set(lines, number, hl_json_text(shortened));
}

void hl_draft_source(struct hl_run_draft *draft, hl_id module, const char *file, unsigned first,
                     unsigned last)
{
    if (!file || !first)
        return;
    struct hl_symbols *symbols = draft->model->modules.at[module].symbols;
    json_t *entry = json_array_get(draft->files, hl_draft_file(draft, file));

    if (!json_object_get(entry, "warning"))
        hl_json_set(entry, "warning",
                    hl_json_text(draft->page->without_source
                                     ? "left out by --no-source"
                                     : warning_for(hl_symbols_source_state(symbols, file))));
    if (draft->page->without_source)
        return;
    for (unsigned line = first > LINES_AROUND ? first - LINES_AROUND : 1;
         line <= last + LINES_AROUND; line++)
        add_line(draft->page, json_object_get(entry, "lines"), symbols, file, line);
}

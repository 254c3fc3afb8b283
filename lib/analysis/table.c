/* Tables of functions, lines and modules, and the way into the other kinds. */
#include "analysis/rows.h"

static hl_id line_row(struct hl_table_draft *draft, hl_id id)
{
    const struct hl_line *line = &draft->table.model->lines.at[id];
    bool by_line = draft->table.options.by == HL_BY_LINE;
    struct hl_row *added;
    hl_id row = hl_draft_row(draft, by_line ? id : line->function, 0, &added);

    if (added) {
        hl_describe_function(draft->table.model, line->function, added);
        added->id = line->function;
    }
    if (added && by_line) {
        added->id = id;
        added->file = line->file;
        added->line = line->number;
    }
    return row;
}

static hl_id extend_by_source(struct hl_paths *paths, hl_id path, hl_id site, void *draft)
{
    for (uint32_t depth = paths->model->sites.at[site].lines.count; depth-- > 0;)
        path = hl_path_step(paths, path, line_row(draft, hl_site_line(paths->model, site, depth)));
    return path;
}

static hl_id extend_by_module(struct hl_paths *paths, hl_id path, hl_id site, void *draft)
{
    hl_id module = paths->model->sites.at[site].module;
    struct hl_row *added;
    hl_id row = hl_draft_row(draft, module, 0, &added);

    if (added)
        added->id = added->module = module;
    return paths->all.at[path].key == row ? path : hl_path_step(paths, path, row);
}

static struct hl_paths add_rows(struct hl_table_draft *draft)
{
    const struct hl_table *table = &draft->table;

    switch (table->options.by) {
    case HL_BY_FUNCTION:
    case HL_BY_LINE:
        return hl_paths_of_stacks(table->model, table->options.internals, extend_by_source, draft);
    case HL_BY_MODULE:
        return hl_paths_of_stacks(table->model, true, extend_by_module, draft);
    case HL_BY_LOOP:
        return hl_loop_rows(draft);
    case HL_BY_THREAD:
        return hl_thread_rows(draft);
    case HL_BY_RANK:
        return hl_rank_rows(draft);
    case HL_BY_REGION:
        return hl_region_rows(draft);
    default:
        return hl_call_rows(draft);
    }
}

struct hl_table hl_table_of(const struct hl_model *model, struct hl_table_options options)
{
    struct hl_table_draft draft = {.table = {.model = model, .options = options}};
    struct hl_paths paths = add_rows(&draft);

    hl_draft_tally(&draft, &paths, nullptr);
    hl_paths_free(&paths);
    if (options.by == HL_BY_REGION)
        hl_add_region_totals(&draft);
    return hl_draft_finish(&draft);
}

#include "analysis/rows.h"

#include <string.h>

hl_id hl_draft_row(struct hl_table_draft *draft, uint64_t first, uint64_t second,
                   struct hl_row **added)
{
    hl_id *id = hl_map_slot(&draft->ids, first, second);

    *added = nullptr;
    if (*id == HL_NONE) {
        *id = draft->table.rows.count;
        HL_PUSH(draft->table.rows,
                (struct hl_row){
                    .id = HL_NONE, .function = HL_NONE, .module = HL_NONE, .caller = HL_NONE});
        *added = &draft->table.rows.at[*id];
    }
    return *id;
}

void hl_describe_function(const struct hl_model *model, hl_id function, struct hl_row *row)
{
    row->function = function;
    row->module = model->functions.at[function].module;
    row->file = model->functions.at[function].file;
    row->line = model->functions.at[function].line;
}

void hl_draft_tally(struct hl_table_draft *draft, const struct hl_paths *paths,
                    const hl_id *row_of_path)
{
    struct hl_table *table = &draft->table;
    hl_id *keys = nullptr;

    if (!row_of_path) {
        row_of_path = keys = hl_new_ids(paths->all.count);
        for (hl_id path = 0; path < paths->all.count; path++)
            keys[path] = paths->all.at[path].key;
    }
    struct hl_cost *costs =
        hl_paths_tally(paths, row_of_path, table->rows.count, table->options.measure);
    for (size_t row = 0; row < table->rows.count; row++)
        table->rows.at[row].cost = costs[row];
    free(costs);
    free(keys);
}

static int compare_texts(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : HL_COMPARE(!a, !b);
}

static const char *name_of(const struct hl_model *model, const struct hl_row *row)
{
    if (row->function != HL_NONE)
        return model->functions.at[row->function].name;
    return row->module != HL_NONE ? model->modules.at[row->module].name : nullptr;
}

/* Ties go by name, so that the order does not depend on how the profiles were read. */
static int compare_rows(const void *first, const void *second, void *context)
{
    const struct hl_row *a = first, *b = second;
    const struct hl_table *table = context;
    const enum hl_measure measures[] = {table->options.measure, HL_TOTAL, HL_SELF,
                                        HL_BLOCKED_TOTAL};
    int order = table->options.measure == HL_TOTAL ? HL_COMPARE(b->elapsed_ns, a->elapsed_ns) : 0;

    for (size_t i = 0; i < HL_COUNT_OF(measures) && !order; i++)
        order = HL_COMPARE(b->cost.of[measures[i]].weight, a->cost.of[measures[i]].weight);
    if (!order)
        order = compare_texts(name_of(table->model, a), name_of(table->model, b));
    if (!order)
        order = compare_texts(a->file, b->file);
    if (!order)
        order = HL_COMPARE(a->line, b->line);
    return order ? order : HL_COMPARE(a->id, b->id);
}

struct hl_table hl_draft_finish(struct hl_table_draft *draft)
{
    struct hl_table table = draft->table;

    if (table.rows.count)
        qsort_r(table.rows.at, table.rows.count, sizeof *table.rows.at, compare_rows, &table);
    hl_map_free(&draft->ids);
    return table;
}

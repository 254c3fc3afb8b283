/* A function's callers and callees. */
#include "analysis/rows.h"

static hl_id function_of(const struct hl_paths *paths, hl_id path)
{
    hl_id line = paths->all.at[path].key;

    return line == HL_NONE ? HL_NONE : paths->model->lines.at[line].function;
}

/* The row for calls to or from NEIGHBOUR on LINE. Both are HL_NONE where a stack ends. */
static hl_id call_row(struct hl_table_draft *draft, hl_id neighbour, hl_id line)
{
    const struct hl_model *model = draft->table.model;
    struct hl_row *added;
    hl_id row = hl_draft_row(draft, neighbour, line, &added);

    if (added && line != HL_NONE) {
        hl_describe_function(model, neighbour, added);
        added->id = line;
        added->file = model->lines.at[line].file;
        added->line = model->lines.at[line].number;
    }
    return row;
}

static struct hl_table calls_of(const struct hl_paths *paths, hl_id function, bool outgoing)
{
    struct hl_table_draft draft = {
        .table = {.model = paths->model, .options = {.by = HL_BY_LINE, .measure = HL_TOTAL}}};
    hl_id *rows = hl_new_ids(paths->all.count);

    for (hl_id path = HL_ROOT_PATH + 1; path < paths->all.count; path++) {
        hl_id parent = paths->all.at[path].parent;
        hl_id caller = function_of(paths, parent), callee = function_of(paths, path);
        if ((outgoing ? caller : callee) == function)
            rows[path] = call_row(&draft, outgoing ? callee : caller, paths->all.at[parent].key);
    }
    hl_draft_tally(&draft, paths, rows);
    free(rows);
    return hl_draft_finish(&draft);
}

static struct hl_cost cost_of(const struct hl_paths *paths, hl_id function)
{
    hl_id *rows = hl_new_ids(paths->all.count);

    for (hl_id path = 0; path < paths->all.count; path++)
        if (function_of(paths, path) == function)
            rows[path] = 0;
    struct hl_cost *costs = hl_paths_tally(paths, rows, 1, HL_TOTAL), cost = *costs;
    free(costs);
    free(rows);
    return cost;
}

static bool has_samples(const struct hl_cost *cost)
{
    return cost->of[HL_TOTAL].hits || cost->of[HL_BLOCKED_TOTAL].hits;
}

struct hl_neighbours hl_neighbours_of(const struct hl_model *model, hl_id function, bool internals)
{
    struct hl_paths paths = hl_paths_of_stacks(model, internals, hl_extend_by_lines, nullptr);
    struct hl_neighbours neighbours = {.cost = cost_of(&paths, function)};

    /* A function inside a runtime shows only when that is unfolded. */
    if (!internals && !has_samples(&neighbours.cost)) {
        neighbours = hl_neighbours_of(model, function, true);
    } else {
        neighbours.callers = calls_of(&paths, function, false);
        neighbours.callees = calls_of(&paths, function, true);
    }
    hl_paths_free(&paths);
    return neighbours;
}

/* Tables of loops. A loop's total has its inner loops and the functions that it calls. */
#include "analysis/rows.h"

#include <libiberty/libiberty.h>
#include <string.h>

struct loop_finder {
    struct hl_table_draft *draft;
    HL_VECTOR(const struct hl_loop *) nest;
};

static const struct hl_loop *loop_at(const struct hl_model *model, hl_id id)
{
    const struct hl_site *site = &model->sites.at[id];

    return site->folded ? nullptr
                        : hl_symbols_loop(model->modules.at[site->module].symbols, site->address);
}

bool hl_loop_has_line(const struct hl_loop *loop, const struct hl_line *line)
{
    return line->file && loop->file && strcmp(line->file, loop->file) == 0 &&
           line->number >= loop->first_line && line->number <= loop->last_line;
}

hl_id hl_function_with_loop(const struct hl_model *model, hl_id site, const struct hl_loop *loop)
{
    const struct hl_line *line = nullptr;

    for (uint32_t depth = 0; depth < model->sites.at[site].lines.count; depth++) {
        line = &model->lines.at[hl_site_line(model, site, depth)];
        if (hl_loop_has_line(loop, line))
            break;
    }
    return line ? line->function : HL_NONE;
}

static hl_id loop_row(struct hl_table_draft *draft, hl_id site, const struct hl_loop *loop)
{
    const struct hl_model *model = draft->table.model;
    struct hl_row *added;
    hl_id row = hl_draft_row(draft, (uintptr_t)loop, HL_NONE, &added);

    if (added) {
        hl_describe_function(model, hl_function_with_loop(model, site, loop), added);
        added->loop = loop;
        added->file = loop->file;
        added->line = loop->first_line;
        added->last_line = loop->last_line;
    }
    return row;
}

static hl_id extend_by_loops(struct hl_paths *paths, hl_id path, hl_id site, void *context)
{
    struct loop_finder *finder = context;

    for (const struct hl_loop *loop = loop_at(paths->model, site); loop; loop = loop->parent)
        HL_PUSH(finder->nest, loop);
    while (finder->nest.count)
        path = hl_path_step(paths, path,
                            loop_row(finder->draft, site, finder->nest.at[--finder->nest.count]));
    return path;
}

static hl_id loopless_row(struct hl_table_draft *draft, hl_id stack)
{
    const struct hl_model *model = draft->table.model;
    const struct hl_site *site = &model->sites.at[model->stacks.at[stack].site];
    bool lacks_code = !site->folded &&
                      !hl_symbols_hot_code(model->modules.at[site->module].symbols, site->address);
    struct hl_row *added;
    hl_id row = hl_draft_row(draft, lacks_code, hl_stack_function(model, stack), &added);

    if (added) {
        hl_describe_function(model, hl_stack_function(model, stack), added);
        added->lacks_code = lacks_code;
    }
    return row;
}

struct hl_paths hl_loop_rows(struct hl_table_draft *draft)
{
    const struct hl_model *model = draft->table.model;
    bool internals = draft->table.options.internals;
    struct loop_finder finder = {.draft = draft};
    struct hl_paths paths = hl_paths_of_stacks(model, internals, extend_by_loops, &finder);

    for (hl_id id = 0; id < model->stacks.count; id++) {
        hl_id stack = internals ? id : model->stacks.at[id].folded;
        if (paths.of[id] == HL_NONE || loop_at(model, model->stacks.at[stack].site))
            continue;
        paths.of[id] = hl_path_step(&paths, paths.of[id], loopless_row(draft, stack));
    }
    free(finder.nest.at);
    return paths;
}

const struct hl_loop *hl_hottest_loop(const struct hl_model *model, hl_id function)
{
    uint64_t *weights = xcalloc(model->sites.count, sizeof *weights);
    hl_id hottest = HL_NONE;

    HL_EACH(sample, model->samples) {
        if (sample->blocked || hl_stack_function(model, sample->stack) != function)
            continue;
        hl_id site = model->stacks.at[sample->stack].site;
        weights[site] += sample->weight;
        if (hottest == HL_NONE || weights[site] > weights[hottest])
            hottest = site;
    }
    free(weights);
    return hottest == HL_NONE ? nullptr : loop_at(model, hottest);
}

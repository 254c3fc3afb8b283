#include "analysis/model.h"

#include "base/error.h"
#include "base/figures.h"

#include <libiberty/libiberty.h>

enum { PROBLEMS_SHOWN = 8 }; /* of one kind */

struct hl_model *hl_model_new(const struct hl_symbol_options *options)
{
    struct hl_model *model = xcalloc(1, sizeof *model);

    model->resolver = hl_resolver_new(options);
    return model;
}

void hl_model_free(struct hl_model *model)
{
    if (!model)
        return;
    void *arrays[] = {
        model->modules.at, model->functions.at, model->lines.at,     model->inline_lines.at,
        model->sites.at,   model->stacks.at,    model->ranks.at,     model->processes.at,
        model->threads.at, model->samples.at,   model->positions.at, model->regions.at,
        model->spans.at,   model->marks.at,     model->problems.at,  model->region_totals.at,
    };
    for (size_t i = 0; i < HL_COUNT_OF(arrays); i++)
        free(arrays[i]);
    hl_resolver_free(model->resolver);
    hl_strings_free(&model->strings);
    free(model);
}

void hl_model_say_problems(const struct hl_model *model)
{
    for (enum hl_problem_kind kind = 0; kind <= HL_PROBLEM_NO_NAMES; kind++) {
        size_t count = 0;
        HL_EACH(problem, model->problems)
            if (problem->kind == kind && ++count <= PROBLEMS_SHOWN)
                hl_say("%s", problem->text);
        if (count > PROBLEMS_SHOWN)
            hl_say("and %s more like these", hl_show_count(count - PROBLEMS_SHOWN).text);
    }
}

void hl_stack_frames(const struct hl_model *model, hl_id stack, struct hl_stack_frames *frames)
{
    frames->count = 0;
    for (; stack != HL_NONE; stack = model->stacks.at[stack].caller) {
        hl_id site = model->stacks.at[stack].site;
        uint32_t depth = model->sites.at[site].lines.count;
        for (uint32_t i = 0; i < depth; i++) {
            hl_id line = hl_site_line(model, site, i);
            HL_PUSH(*frames, (struct hl_stack_frame){site, line, model->lines.at[line].function,
                                                     i + 1 < depth});
        }
    }
}

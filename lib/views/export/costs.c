#include "views/export/costs.h"

#include "views/utf8.h"

#include <libiberty/libiberty.h>

void hl_stack_cost_add(struct hl_stack_cost *sum, struct hl_stack_cost part)
{
    sum->hits += part.hits;
    sum->weight += part.weight;
    sum->blocked_ns += part.blocked_ns;
}

struct hl_stack_cost hl_sample_cost(const struct hl_sample *sample)
{
    return sample->blocked ? (struct hl_stack_cost){.blocked_ns = sample->weight}
                           : (struct hl_stack_cost){.hits = sample->hits, .weight = sample->weight};
}

struct hl_stack_cost *hl_stack_costs(const struct hl_export *export)
{
    struct hl_stack_cost *costs = xcalloc(export->model->stacks.count, sizeof *costs);

    HL_EACH(sample, export->model->samples)
        hl_stack_cost_add(&costs[hl_exported_stack(export, sample->stack)], hl_sample_cost(sample));
    return costs;
}

char *hl_one_line(const char *text)
{
    char *line = hl_utf8_repaired(text);

    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
    return line;
}

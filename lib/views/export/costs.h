/* What the exports share: the cost of each stack, and names fit for a line of text. */
#ifndef HL_VIEWS_EXPORT_COSTS_H
#define HL_VIEWS_EXPORT_COSTS_H

#include "views/export/export.h"

/* The outermost frame of a stack that was not recorded whole, so that it cannot pass for one. */
#define HL_CUT_OFF_FRAME "[callers unknown]"

struct hl_stack_cost {
    uint64_t hits, weight, blocked_ns;
};

void hl_stack_cost_add(struct hl_stack_cost *sum, struct hl_stack_cost part);
struct hl_stack_cost hl_sample_cost(const struct hl_sample *sample);

static inline bool hl_stack_cost_is_zero(struct hl_stack_cost cost)
{
    return !cost.hits && !cost.weight && !cost.blocked_ns;
}

/* The stack under which the samples of STACK are exported. */
static inline hl_id hl_exported_stack(const struct hl_export *export, hl_id stack)
{
    return export->internals ? stack : export->model->stacks.at[stack].folded;
}

/* Returns the cost of each stack itself, by id, to be freed. */
struct hl_stack_cost *hl_stack_costs(const struct hl_export *export);

/* A copy of TEXT, to be freed, that is valid UTF-8 and has '?' for each control character. */
char *hl_one_line(const char *text);

#endif

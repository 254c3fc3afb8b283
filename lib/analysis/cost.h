/* What a row of a table or a node of a tree costs, and how that is spread over the ranks. */
#ifndef HL_ANALYSIS_COST_H
#define HL_ANALYSIS_COST_H

#include "analysis/model.h"

/* Total time includes callees, or inner loops or regions. A sample counts once in a total, however
 * often its stack recurs through the row. */
enum hl_measure { HL_SELF, HL_TOTAL, HL_BLOCKED_SELF, HL_BLOCKED_TOTAL, HL_MEASURE_COUNT };

struct hl_amount {
    uint64_t hits, weight;
};

static inline void hl_amount_add(struct hl_amount *sum, struct hl_amount part)
{
    sum->hits += part.hits;
    sum->weight += part.weight;
}

/* Up to this many ranks can have a column each. */
enum { HL_FEW_RANKS = 4 };

/* A weight over all of the model's ranks; one without samples counts as 0. */
struct hl_spread {
    uint64_t min, max;
    double mean;
    hl_id max_rank; /* an index into the model's ranks: the first with the maximum */
    uint64_t of_rank[HL_FEW_RANKS]; /* by index */

    hl_id open_rank, closed_ranks; /* the rest is for adding up */
    uint64_t open_weight;
};

/* Start with a zeroed spread, add in order of RANK (an index), then finish. */
void hl_spread_add(struct hl_spread *spread, hl_id rank, uint64_t weight);
void hl_spread_finish(struct hl_spread *spread, size_t rank_count);

struct hl_cost {
    struct hl_amount of[HL_MEASURE_COUNT];
    struct hl_spread spread; /* of the one measure that was asked for */
};

static inline bool hl_measure_is_blocked(enum hl_measure measure)
{
    return measure == HL_BLOCKED_SELF || measure == HL_BLOCKED_TOTAL;
}

/* WEIGHT as a part, 0 to 1, of all the model's samples of MEASURE's kind. */
double hl_share_of(const struct hl_model *model, enum hl_measure measure, uint64_t weight);

#endif

/* Pools the modules, sites and stacks of one process after another in a model. */
#ifndef HL_ANALYSIS_LOAD_STACKS_H
#define HL_ANALYSIS_LOAD_STACKS_H

#include "analysis/model.h"
#include "format/part.h"

struct hl_site_hits {
    uint64_t own, below; /* there, and in what it calls */
};

/* Starts zeroed, but for MODEL, which has a resolver. */
struct hl_stack_pool {
    struct hl_model *model;
    struct hl_map modules_by_record, modules_by_symbols, sites, stacks;
    hl_ids first_callees;     /* by stack; these are not in the map */
    HL_VECTOR(uint64_t) hits; /* by stack, on the CPU; the pool's user adds to them */
    HL_VECTOR(struct hl_site_hits) site_hits;

    const struct hl_part *part;
    hl_ids module_ids; /* by the part's numbers */
    hl_ids stack_ids;  /* by the ordinals of its frames */
    HL_VECTOR(hl_ref) waiting;
};

/* Turns to the process in PART, which stays valid while its stacks are asked for. */
void hl_pool_turn_to(struct hl_stack_pool *pool, const struct hl_part *part);

/* Returns the stack whose innermost frame is FRAME. Only what is asked for enters the model. */
hl_id hl_pool_stack(struct hl_stack_pool *pool, hl_ref frame);

/* Hands a record of the file at PATH to the resolver. */
void hl_pool_symbols(struct hl_stack_pool *pool, const struct hl_symbols_record *symbols,
                     const char *path);

/* Adds hits that no stack here accounts for. */
void hl_pool_add_site_hits(struct hl_stack_pool *pool, hl_id site, struct hl_site_hits hits);

/* One of these two ends the pooling. Both add the stacks' hits to their sites; the second then has
 * the resolver look up every site. */
void hl_pool_weigh_sites(struct hl_stack_pool *pool);
void hl_pool_resolve(struct hl_stack_pool *pool);

void hl_pool_free(struct hl_stack_pool *pool);

#endif

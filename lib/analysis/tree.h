/* Call trees of functions. Recursion, even through other functions, is folded to one round, and the
 * C library's frames around main() and around a thread's function are left out. The model needs
 * names. */
#ifndef HL_ANALYSIS_TREE_H
#define HL_ANALYSIS_TREE_H

#include "analysis/cost.h"

struct hl_tree_options {
    bool bottom_up;     /* the root's children are where samples fell, and theirs are callers */
    bool internals;     /* do not fold the insides of MPI, OpenMP and locks into their calls */
    double least_share; /* smaller nodes, of both CPU and blocked time, may lack their children */
};

struct hl_tree_node {
    hl_id function; /* HL_NONE in the root, and for the unknown callers of a cut-off stack */
    hl_id parent;   /* a lower id */
    hl_id first_child, next_sibling; /* largest first */
    /* Its spread is of HL_TOTAL. Bottom-up, self and total are one: the self time of the function
     * at the top, when it is called this way. */
    struct hl_cost cost;
};

struct hl_tree {
    const struct hl_model *model;
    struct hl_tree_options options;
    HL_VECTOR(struct hl_tree_node) nodes; /* to be freed; the first is the root */
};

struct hl_tree hl_tree_of(const struct hl_model *model, struct hl_tree_options options);

/* Whether FUNCTION is left out at the outer end of a whole stack. */
bool hl_is_start_up_code(const struct hl_model *model, hl_id function);

#endif

/* Finds the loops of a function from its branches. A branch backwards is not enough to make one:
 * compilers move rare blocks to the end and jump back from there. */
#ifndef HL_SYMBOLS_LOOPS_H
#define HL_SYMBOLS_LOOPS_H

#include "base/map.h"
#include "symbols/cpu.h"

/* An instruction, as a node of the function's flow graph. */
struct hl_flow_node {
    enum hl_flow flow;
    hl_id target;  /* the node that it branches to; HL_NONE if that is elsewhere or unknown */
    bool by_table; /* a jump to a computed address */

    bool is_head; /* the first instruction of a loop to be reached */
    hl_id head;   /* of the innermost loop around it, other than its own; or HL_NONE */
};

/* Fills in is_head and head. NODES are in order of address, and the first is the entry. */
void hl_find_loops(struct hl_flow_node *nodes, size_t count);

#endif

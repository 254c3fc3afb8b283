/* The ranks' side of format/neighbours.h. Signal-safe. */
#ifndef HL_RUNTIME_OUTPUT_NEIGHBOURS_H
#define HL_RUNTIME_OUTPUT_NEIGHBOURS_H

#include "runtime/output/names.h"

#include <stdint.h>

/* The most ranks besides this one that may have a profile to resolve. */
uint32_t hl_neighbour_count(void);

/* Returns true once another rank has resolved NAMES. Otherwise that is left to the caller, whose
 * stdin may now be the socket where others ask. The caller is a process of its own. */
bool hl_leave_to_neighbour(const struct hl_names *names, uint64_t time_limit_ns);

#endif

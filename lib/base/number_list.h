/* Writes sets of ranks, threads or cores as people do: 0-1,3,8-11. */
#ifndef HL_BASE_NUMBER_LIST_H
#define HL_BASE_NUMBER_LIST_H

#include <stddef.h>
#include <stdint.h>

/* NUMBERS ascend, and may repeat. After MAX_RANGES ranges (0 for no limit) the text ends in
 * " and 12 more". It is to be freed. */
char *hl_number_list(const uint32_t *numbers, size_t count, size_t max_ranges);

#endif

/* Writes sets of ranks, threads or cores as people do: 0-1,3,8-11. */
#ifndef HL_BASE_NUMBER_LIST_H
#define HL_BASE_NUMBER_LIST_H

#include "base/vector.h"

#include <stdint.h>

typedef HL_VECTOR(uint32_t) hl_numbers;

/* Orders two uint32_t, for HL_SORT and bsearch. */
int hl_compare_numbers(const void *a, const void *b);

/* NUMBERS ascend, and may repeat. After MAX_RANGES ranges (0 for no limit) the text ends in
 * " and 12 more". It is to be freed. */
char *hl_number_list(const uint32_t *numbers, size_t count, size_t max_ranges);

/* The same after NOUN: "rank 3" or "ranks 0-2,5". */
char *hl_noun_with_numbers(const char *noun, const hl_numbers *numbers, size_t max_ranges);

#endif

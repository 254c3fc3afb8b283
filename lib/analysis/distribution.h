/* How one figure is distributed over many ranks. */
#ifndef HL_ANALYSIS_DISTRIBUTION_H
#define HL_ANALYSIS_DISTRIBUTION_H

#include "analysis/table.h"

enum { HL_QUARTILE_COUNT = 5, HL_MEDIAN = 2 };

struct hl_distribution {
    uint64_t quartiles[HL_QUARTILE_COUNT]; /* from the minimum to the maximum */
    struct hl_spread spread;
    double usual_low, usual_high; /* a rank outside them stands out, by more than sampling can */
};

/* Of the weight in ACTIVITY, over the rows of RANKS, a table by rank. */
struct hl_distribution hl_distribution_of(const struct hl_table *ranks, enum hl_activity activity);

#endif

/* The hottest lines of a running job, redrawn as it goes. */
#ifndef HL_LIVE_TOP_H
#define HL_LIVE_TOP_H

#include "analysis/load.h"

#include <sys/types.h>

struct hl_top_options {
    uint64_t interval_ns;
    size_t table_count; /* 0 to go on until the job ends */
    size_t row_count;   /* 0 to fill the terminal */
    struct hl_load_options load;
};

/* On a terminal each table replaces the last, and q ends it; elsewhere they follow one another.
 * Fails if nothing at or below ROOT is being sampled. */
bool hl_show_top(pid_t root, const struct hl_top_options *options, struct hl_error *error);

#endif

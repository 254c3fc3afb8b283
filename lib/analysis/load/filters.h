/* What the filters let through. They have passed hl_check_filters. */
#ifndef HL_ANALYSIS_LOAD_FILTERS_H
#define HL_ANALYSIS_LOAD_FILTERS_H

#include "analysis/load.h"

bool hl_thread_passes(const struct hl_filters *filters, const struct hl_thread *thread);

/* Whether the filter names this very region. */
bool hl_region_is_named(const struct hl_filters *filters, const struct hl_region *region);

/* In nanoseconds from the job's start; UINT64_MAX for no end. */
void hl_filter_window(const struct hl_filters *filters, uint64_t *from_at, uint64_t *to_at);

#endif

/* The summary's table: the heaviest functions and calls, with their spread over the ranks. */
#ifndef HL_ANALYSIS_HOTSPOTS_H
#define HL_ANALYSIS_HOTSPOTS_H

#include "analysis/summary.h"
#include "analysis/totals.h"

/* Fills in the hotspots and blocked_spots of SUMMARY. */
void hl_find_hotspots(const struct hl_totals *totals, struct hl_summary *summary);

#endif

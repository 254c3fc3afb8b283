/* Tells the runs in a folder apart. */
#ifndef HL_ANALYSIS_LOAD_RUNS_H
#define HL_ANALYSIS_LOAD_RUNS_H

#include "analysis/load/plan.h"

/* Gives size 0 to those of PARTS that are not of the run which started a process last, and one run
 * id to the others. Returns the number of runs. */
size_t hl_keep_newest_run(struct hl_planned_part *parts, size_t count);

#endif

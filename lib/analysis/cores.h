/* The cores that a job could use. */
#ifndef HL_ANALYSIS_CORES_H
#define HL_ANALYSIS_CORES_H

#include "analysis/model.h"

#include <sched.h>

enum { HL_MAX_CORES = 8192 };

struct hl_cores {
    cpu_set_t bits[HL_MAX_CORES / CPU_SETSIZE];
};

/* Those that PROCESS was allowed, and those that its threads stayed on: an OpenMP runtime may bind
 * the main thread before the profiler looks. Empty if unknown. */
struct hl_cores hl_cores_of(const struct hl_model *model, const struct hl_process *process);

uint32_t hl_count_cores(const struct hl_cores *cores);

/* Counts the job's hosts, and its cores on all of them. */
void hl_count_hardware(const struct hl_model *model, uint32_t *host_count, uint32_t *core_count);

#endif

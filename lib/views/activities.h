/* What threads and ranks did: work, MPI, OpenMP, locks, or nothing. */
#ifndef HL_VIEWS_ACTIVITIES_H
#define HL_VIEWS_ACTIVITIES_H

#include "views/costs.h"

/* For the head of a column: "OMP wait". */
const char *hl_activity_title(enum hl_activity activity);

/* For a program to read: "openmp_wait". */
const char *hl_activity_key(enum hl_activity activity);

/* HL_BLOCKED_SELF for HL_ACTIVITY_BLOCKED, else HL_SELF. */
enum hl_measure hl_activity_measure(enum hl_activity activity);

/* Here and below, WEIGHTS go by activity. */
void hl_json_activities(json_t *record, const struct hl_model *model, const uint64_t *weights);

uint64_t hl_weight_on_cpu(const uint64_t *weights);

/* "######....": work, then other time on the CPU, where a full bar is FULL. */
struct hl_figure hl_activity_bar(const uint64_t *weights, uint64_t full);

#endif

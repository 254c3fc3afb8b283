/* A model in the formats of other viewers. The model needs names, and for a trace its timeline.
 * Errors in writing are left on the stream. */
#ifndef HL_VIEWS_EXPORT_EXPORT_H
#define HL_VIEWS_EXPORT_EXPORT_H

#include "analysis/model.h"

#include <stdio.h>

/* What the one number on a folded line is. */
enum hl_folded_count {
    HL_COUNT_SAMPLES,
    HL_COUNT_CPU,     /* microseconds, or the model's events */
    HL_COUNT_BLOCKED, /* microseconds */
};
#define HL_FOLDED_COUNTS "samples|cpu|blocked"

struct hl_export {
    const struct hl_model *model;
    FILE *stream;
    bool internals; /* do not fold the insides of MPI, OpenMP and locks into their calls */
    enum hl_folded_count count;
};

/* "main;solve;relax 783" for each distinct stack of functions, sorted. */
void hl_export_folded(const struct hl_export *export);

/* Gzipped profile.proto, with inlined frames and labels for rank, thread and region. */
void hl_export_pprof(const struct hl_export *export);

/* Costs by instruction and line. An inlined function is called like any other. */
void hl_export_callgrind(const struct hl_export *export);

/* Chrome's Trace Event JSON: a lane for each thread, with functions nested inside regions. */
void hl_export_trace(const struct hl_export *export);

#endif

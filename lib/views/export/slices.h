/* Turns one thread's marks and visits to regions into slices of time that nest strictly.
 *
 * Visits keep their exact times. A mark lasts as long as its weight, so that slices add up to the
 * report's seconds, and may lie up to that much earlier than it was taken. */
#ifndef HL_VIEWS_EXPORT_SLICES_H
#define HL_VIEWS_EXPORT_SLICES_H

#include "views/export/export.h"

enum hl_slice_kind {
    HL_SLICE_REGION,    /* its id is a region */
    HL_SLICE_FUNCTION,  /* its id is a line: the one that had most of the slice, if one had */
    HL_SLICE_CUT_OFF,   /* stands for the callers that a stack lacks */
    HL_SLICE_BLOCKED,   /* innermost, where the thread was off the CPU */
    HL_SLICE_UNSAMPLED, /* time of which only a sample in another region tells */
};

struct hl_slice {
    enum hl_slice_kind kind;
    hl_id id;
    uint64_t start_us, end_us; /* from the job's start */
};

typedef HL_VECTOR(struct hl_slice) hl_slices;

/* Replaces SLICES with those of THREAD, in order of start and outer ones first. SPANS are the
 * thread's own. */
void hl_slice_thread(const struct hl_export *export, hl_id thread, struct hl_range spans,
                     hl_slices *slices);

#endif

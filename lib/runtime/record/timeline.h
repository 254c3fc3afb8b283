/* One thread's samples of one kind in time, in bounded space. Signal-safe; one writer.
 *
 * Once the marks run out, every second sample is kept and takes the place of an older mark of odd
 * number; then every fourth, and so on. The marks stay evenly spread, and are never moved. */
#ifndef HL_RUNTIME_TIMELINE_H
#define HL_RUNTIME_TIMELINE_H

#include "runtime/record/image.h"

/* The first record has 4 marks, and each later one as many as all before it: 2,048 in all. */
enum { HL_FIRST_MARKS = 4, HL_TIMELINE_PARTS = 10 };

/* Set the first three; the rest starts zeroed. */
struct hl_timeline {
    hl_ref thread;
    enum hl_record_type counts_type;
    uint32_t unit;
    uint32_t part_count;
    bool is_complete; /* it gets no more parts */
    uint64_t samples, weight;
    hl_ref parts[HL_TIMELINE_PARTS];
};

struct hl_sample {
    uint64_t weight, at;
    unsigned core;
};

/* Notes SAMPLE, which went to the record COUNT. Past SIZE_LIMIT, the timeline takes no more space.
 */
void hl_timeline_add(struct hl_timeline *timeline, struct hl_image *image, hl_ref count,
                     const struct hl_sample *sample, size_t size_limit);

#endif

/* The named regions that a thread is in. Only that thread calls these, outside our handlers. */
#ifndef HL_RUNTIME_REGIONS_H
#define HL_RUNTIME_REGIONS_H

#include "format/profile.h"

#include <stdbool.h>

/* Deeper regions count as part of their parent; longer names are cut. */
enum { HL_MAX_REGION_DEPTH = 64, HL_MAX_REGION_NAME = 255, HL_REGION_CACHE_SIZE = 61 };

struct hl_regions {
    volatile hl_ref innermost; /* what a sample is charged to */
    uint32_t depth;
    uint32_t span_count;
    bool has_recent_totals;
    uint64_t shortest_span_ns;
    struct hl_visit {
        hl_ref total; /* 0 if the region could not be recorded */
        hl_ref outer;
        uint64_t entered_at;
    } visits[HL_MAX_REGION_DEPTH];
    hl_ref recent_totals[HL_REGION_CACHE_SIZE]; /* by the name's address and the parent */
};

void hl_region_begin(const char *name);

/* Does nothing outside a region. */
void hl_region_end(void);

/* Ends every region of the calling thread. */
void hl_regions_leave_all(void);

/* Empties REGIONS for a new thread or a new profile. */
void hl_regions_reset(struct hl_regions *regions);

#endif

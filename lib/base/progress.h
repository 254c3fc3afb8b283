/* A progress bar on stderr. It shows only on a terminal, in the foreground, and once the work has
 * taken a second. One thread drives it. */
#ifndef HL_BASE_PROGRESS_H
#define HL_BASE_PROGRESS_H

#include <stdint.h>

struct hl_progress {
    const char *label;
    uint64_t total;
    uint64_t next_draw_ns;
    bool drawn;
};

/* LABEL, such as "reading profiles", is not copied. */
struct hl_progress hl_progress_start(const char *label, uint64_t total);

/* Costs one look at the clock. */
void hl_progress_show(struct hl_progress *progress, uint64_t done);

/* Wipes the bar. */
void hl_progress_end(struct hl_progress *progress);

#endif

#include "base/progress.h"

#include "base/clock.h"

#include <stdio.h>
#include <unistd.h>

enum { REDRAW_MS = 100 };

struct hl_progress hl_progress_start(const char *label, uint64_t total)
{
    return (struct hl_progress){label, total, hl_monotonic_ns() + HL_NS_PER_S, false};
}

void hl_progress_show(struct hl_progress *progress, uint64_t done)
{
    static const char filled[] = "####################", empty[] = "....................";
    uint64_t now_ns = hl_monotonic_ns();

    if (now_ns < progress->next_draw_ns)
        return;
    progress->next_draw_ns = now_ns + REDRAW_MS * HL_NS_PER_MS;
    if (tcgetpgrp(STDERR_FILENO) != getpgrp())
        return;
    double share = done < progress->total ? (double)done / (double)progress->total : 1;
    int cells = (int)(share * (sizeof filled - 1));
    fprintf(stderr, "\rhotline: %s %.*s%s %3.0f%%", progress->label, cells, filled, empty + cells,
            100 * share);
    progress->drawn = true;
}

void hl_progress_end(struct hl_progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}

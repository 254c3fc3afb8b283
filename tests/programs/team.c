// An OpenMP team that behaves as its argument says: even, uneven, dynamic or serial.
#include "burn.h"

#include <omp.h>

enum { STEPS = 10, PIECES = 40 };

static const double step_seconds = 0.015;

HOT static void common_work(double seconds)
{
    BURN(seconds);
}

HOT static void extra_work(void)
{
    BURN(2 * step_seconds); // EXTRA
}

// The last thread gets a third of a core, as if something else were running there.
static void share_on_demand(void)
{
#pragma omp parallel for schedule(dynamic)
    for (int piece = 0; piece < PIECES; piece++) {
        long long start_ns = clock_ns(CLOCK_MONOTONIC);
        common_work(step_seconds);
        if (omp_get_thread_num() == omp_get_num_threads() - 1)
            usleep(2 * (clock_ns(CLOCK_MONOTONIC) - start_ns) / 1000);
    }
}

int main(int argc, char **argv)
{
    const char *behaviour = argc > 1 ? argv[1] : "even";

    if (!strcmp(behaviour, "dynamic")) {
        share_on_demand();
        return ok();
    }
    for (int step = 0; step < STEPS; step++) {
#pragma omp parallel
        {
            common_work(step_seconds);
            if (!strcmp(behaviour, "uneven") && omp_get_thread_num() == 1)
                extra_work();
        }
        if (!strcmp(behaviour, "serial"))
            extra_work();
    }
    return ok();
}

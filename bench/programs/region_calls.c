// Prints the seconds that one round takes: of a region's begin and end, of clock_gettime, or of an
// empty call. The best of several tries leaves out noise.
#include "burn.h"
#include <hotline.h>

enum { ROUNDS = 1000000, TRIES = 5 };

HOT void nothing(void)
{
    __asm__ volatile("");
}

HOT void regions(void)
{
    for (int i = 0; i < ROUNDS; i++) {
        hotline_region_begin("assemble the matrix");
        hotline_region_end();
        __asm__ volatile("");
    }
}

HOT void clocks(void)
{
    for (int i = 0; i < ROUNDS; i++)
        clock_ns(CLOCK_MONOTONIC);
}

HOT void calls(void)
{
    for (int i = 0; i < ROUNDS; i++)
        nothing();
}

int main(int argc, char **argv)
{
    long long best = LLONG_MAX;

    CHECK(argc == 2, "usage: %s regions|clocks|calls", argv[0]);
    void (*run)(void) = !strcmp(argv[1], "regions")  ? regions
                        : !strcmp(argv[1], "clocks") ? clocks
                                                     : calls;
    for (int i = 0; i < TRIES; i++) {
        long long start = thread_cpu_ns();
        run();
        long long taken = thread_cpu_ns() - start;
        best = taken < best ? taken : best;
    }
    printf("%g\n", best / 1e9 / ROUNDS);
    return 0;
}

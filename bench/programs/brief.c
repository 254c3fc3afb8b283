// Works for as many milliseconds as it is told, or ends at once.
#include "burn.h"

int main(int argc, char **argv)
{
    if (argc > 1) {
        long long start = clock_ns(CLOCK_MONOTONIC);
        BURN(atof(argv[1]) / 1000);
        printf("Loop time of %f\n", (double)(clock_ns(CLOCK_MONOTONIC) - start) / 1e9);
    }
    return 0;
}

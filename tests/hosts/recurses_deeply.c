// Works at the bottom of 100000 frames of recursion, then leaves them all with one longjmp.
// A profiler must bound the cost of a sample and keep the innermost frames.
// build: gcc -O2 -g -fno-optimize-sibling-calls $SRC -o $OUT
// exit: 0
// hot: at_the_bottom back_at_the_top
#include "burn.h"
#include <setjmp.h>

enum { DEPTH = 100000 };

static jmp_buf top;
static long deep_rounds, shallow_rounds;

// Counts the rounds of arithmetic that fit into 0.2 s of CPU time.
#define COUNT_ROUNDS(counter)                                                                      \
    for (long long end = thread_cpu_ns() + 200000000; thread_cpu_ns() < end; counter++)            \
    SPIN(100000)

HOT void at_the_bottom(void)
{
    COUNT_ROUNDS(deep_rounds);
    longjmp(top, 1);
}

HOT void back_at_the_top(void) { COUNT_ROUNDS(shallow_rounds); }

HOT void descend(int levels)
{
    if (levels > 0)
        descend(levels - 1);
    else
        at_the_bottom();
}

int main(void)
{
    if (!setjmp(top))
        descend(DEPTH);
    back_at_the_top();
    CHECK(deep_rounds * 4 > shallow_rounds, "%ld rounds when deep, %ld when shallow", deep_rounds,
          shallow_rounds);
    return ok();
}

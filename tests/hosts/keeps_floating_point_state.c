// Rounds upwards and traps every floating-point exception, inexact results too, until the very end.
// A profiler must compute nothing in floating point on the program's behalf, nor change its modes.
// build: gcc -O2 -g -pthread -frounding-math $SRC -o $OUT -lm
// exit: 0
// hot: exact_sums
#include "host.h"
#include <fenv.h>

static void check_state(void)
{
    CHECK(fegetround() == FE_UPWARD, "the rounding mode changed");
    CHECK(!fetestexcept(FE_ALL_EXCEPT), "an exception flag was raised");
}

HOT void *exact_sums(void *arg)
{
    for (long long end = thread_cpu_ns() + 80000000; thread_cpu_ns() < end;) {
        volatile double one = 1;
        double sum = 0;
        long double wide_sum = 0;
        for (int i = 0; i < 100000; i++) {
            sum += one;
            if (i % 50 == 0) // on aarch64 this is a call, which would take most samples
                wide_sum += i;
        }
        CHECK(sum == 100000 && wide_sum == 99950000.0L, "a register changed");
    }
    check_state();
    return arg;
}

static int in_child(void)
{
    check_state();
    return 0;
}

int main(void)
{
    CHECK(!fetestexcept(FE_ALL_EXCEPT), "main starts with an exception flag raised");
    MUST(fesetround(FE_UPWARD));
    feenableexcept(FE_ALL_EXCEPT); // not every CPU can trap
    exact_sums(NULL);
    join(start_thread(exact_sums, NULL));
    expect_ending(start_child(in_child), 0);
    check_state();
    return ok();
}

// usage: new_stacks SECONDS DEPTH [COMMAND]
// Works under call stacks that never repeat. Runs the shell command, unprofiled, at half time.
// Prints "ok", its CPU seconds and its peak resident size in KiB.
#include "burn.h"
#include <sys/resource.h>

HOT void at_the_leaf(void)
{
    SPIN(200000);
}

HOT int wander(int depth)
{
    volatile int result = 0;

    if (depth == 0) {
        at_the_leaf();
        return 0;
    }
    int (*volatile next)(int) = wander;
    if (random() % 2) {
        result += next(depth - 1);
        return result + 1;
    }
    result -= next(depth - 1);
    return result;
}

static void wander_for(double seconds, int depth)
{
    for (long long end = thread_cpu_ns() + (long long)(seconds * 1e9); thread_cpu_ns() < end;)
        wander(depth);
}

int main(int argc, char **argv)
{
    struct rusage usage;

    CHECK(argc >= 3, "wrong usage");
    wander_for(atof(argv[1]) / 2, atoi(argv[2]));
    MUST(unsetenv("LD_PRELOAD"));
    if (argc > 3)
        MUST(system(argv[3]));
    wander_for(atof(argv[1]) / 2, atoi(argv[2]));
    MUST(getrusage(RUSAGE_SELF, &usage));
    printf("ok %.3f %ld\n", (double)thread_cpu_ns() / 1e9, usage.ru_maxrss);
    return 0;
}

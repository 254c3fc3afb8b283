// Forks again and again while other threads start threads and change signal actions.
// A profiler must leave no lock of its own held in a child.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: busy_neighbour
// not: emulated (qemu's own fork takes most of the time)
#include "host.h"

static volatile int done;

HOT void *busy_neighbour(void *arg)
{
    for (long long end = thread_cpu_ns() + 80000000; !done || thread_cpu_ns() < end;) {
        SPIN(100000);
        handle(SIGUSR1, SIG_IGN, 0);
        join(start_thread(nothing, NULL));
    }
    return arg;
}

static int in_child(void)
{
    handle(SIGUSR1, SIG_DFL, 0);
    mask_all(SIG_UNBLOCK);
    _exit(3);
}

int main(void)
{
    pthread_t first = start_thread(busy_neighbour, NULL),
              second = start_thread(busy_neighbour, NULL);

    for (int i = 0; i < 50; i++)
        expect_ending(start_child(in_child), 3);
    done = 1;
    join(first);
    join(second);
    return ok();
}

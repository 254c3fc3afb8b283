// Exits from a second thread while others work, start threads, and hold stdio's locks.
// A profiler must save running threads' samples, and free nothing that they still use.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 9
// hot: never_finishes
#include "host.h"
#include <semaphore.h>

static sem_t worked;

HOT void *never_finishes(void *arg)
{
    BURN(0.15);
    MUST(sem_post(&worked));
    while (!arg) {
        SPIN(100000);
        usleep(100);
    }
    return arg;
}

static void *start_threads_forever(void *arg)
{
    flockfile(stderr);
    while (!arg) {
        join(start_thread(nothing, NULL));
        usleep(1000);
    }
    return arg;
}

static void *leave(void *arg)
{
    (void)arg;
    MUST(sem_wait(&worked));
    start_thread(start_threads_forever, NULL);
    usleep(5000);
    ok();
    exit(9);
}

int main(void)
{
    MUST(sem_init(&worked, 0, 0));
    start_thread(never_finishes, NULL);
    join(start_thread(leave, NULL));
    return 1;
}

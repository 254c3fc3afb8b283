// Several threads call _exit at the same moment.
// A profiler must let none of them end the process while another is still saving the profile.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 4
// hot: before_the_race
#include "host.h"

enum { THREADS = 4 };

static pthread_barrier_t barrier;

HOT void before_the_race(void) { WORK(); }

static void *leave(void *arg)
{
    (void)arg;
    pthread_barrier_wait(&barrier);
    _exit(4);
}

int main(void)
{
    before_the_race();
    ok();
    MUST(pthread_barrier_init(&barrier, NULL, THREADS));
    for (int i = 1; i < THREADS; i++)
        start_thread(leave, NULL);
    leave(NULL);
}

// The least that any sampler on a CPU timer can cost: preloaded, it takes each tick and returns.
#include "burn.h"
#include <signal.h>

static void on_tick(int sig)
{
    (void)sig;
}

__attribute__((constructor)) static void start(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    struct itimerspec every_tick = {{0, 1000000}, {0, 1000000}};
    timer_t timer;

    event._sigev_un._tid = gettid();
    signal(SIGPROF, on_tick);
    MUST(timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer));
    MUST(timer_settime(timer, 0, &every_tick, NULL));
}

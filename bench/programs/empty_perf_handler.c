// The least that a sampler on task-clock can cost: preloaded, it takes 10,000 signals a second.
#include "burn.h"
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/syscall.h>

static void on_overflow(int sig)
{
    (void)sig;
}

__attribute__((constructor)) static void start(void)
{
    struct perf_event_attr event = {.size = sizeof event,
                                    .type = PERF_TYPE_SOFTWARE,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .sample_period = 100000,
                                    .exclude_kernel = 1};
    struct f_owner_ex owner = {F_OWNER_TID, gettid()};
    int fd = syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);

    CHECK(fd >= 0, "perf_event_open failed: %m");
    signal(SIGPROF, on_overflow);
    MUST(fcntl(fd, F_SETOWN_EX, &owner));
    MUST(fcntl(fd, F_SETSIG, SIGPROF));
    MUST(fcntl(fd, F_SETFL, O_ASYNC));
}

// Alternates short bursts of work with timed waits that the kernel never restarts.
// A profiler must not make any of the waits fail with EINTR or end early.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: between_waits background_work
#include "burn.h"
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/select.h>

enum { WAIT_MS = 3, WAIT_NS = WAIT_MS * 1000000 };

static int epoll_fd;
static sem_t never_posted;

HOT void between_waits(void) { BURN(0.002); }

HOT void *background_work(void *arg)
{
    BURN(0.2);
    return arg;
}

// Each of these returns 0 when its wait timed out.
static int by_nanosleep(void) { return nanosleep(&(struct timespec){0, WAIT_NS}, NULL); }
static int by_poll(void) { return poll(NULL, 0, WAIT_MS); }
static int by_select(void)
{
    return select(0, NULL, NULL, NULL, &(struct timeval){0, WAIT_MS * 1000});
}
static int by_epoll(void) { return epoll_wait(epoll_fd, &(struct epoll_event){0}, 1, WAIT_MS); }

static int by_semaphore(void)
{
    long long end = clock_ns(CLOCK_MONOTONIC) + WAIT_NS;
    struct timespec deadline = {end / 1000000000, end % 1000000000};
    int rc = sem_clockwait(&never_posted, CLOCK_MONOTONIC, &deadline);
    return rc == -1 && errno == ETIMEDOUT ? 0 : -1;
}

int main(void)
{
    static const struct {
        const char *name;
        int (*run)(void);
    } waits[] = {{"nanosleep", by_nanosleep},
                 {"poll", by_poll},
                 {"select", by_select},
                 {"epoll_wait", by_epoll},
                 {"sem_clockwait", by_semaphore}};
    pthread_t thread;

    epoll_fd = epoll_create1(0);
    MUST(sem_init(&never_posted, 0, 0));
    MUST(pthread_create(&thread, NULL, background_work, NULL));
    for (int i = 0; i < 100; i++) {
        const char *name = waits[i % 5].name;
        between_waits();
        long long start = clock_ns(CLOCK_MONOTONIC);
        CHECK(waits[i % 5].run() == 0, "%s failed: %m", name);
        CHECK(clock_ns(CLOCK_MONOTONIC) - start >= WAIT_NS, "%s ended early", name);
    }
    MUST(pthread_join(thread, NULL));
    return ok();
}

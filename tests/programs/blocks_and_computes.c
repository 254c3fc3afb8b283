// Blocks in a sleep, in a read and on a lock, computes once, and prints how long each wait took.
#include "burn.h"
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int channel[2];

#define TIMED(call)                                                                                \
    do {                                                                                           \
        long long start = clock_ns(CLOCK_MONOTONIC);                                               \
        CHECK(call, "%s failed: %m", #call);                                                       \
        printf("%s %.3f\n", __func__, (clock_ns(CLOCK_MONOTONIC) - start) / 1e9);                  \
    } while (0)

HOT void compute(void)
{
    BURN(0.2);
}
HOT void wait_in_sleep(void)
{
    TIMED(usleep(300000) == 0);
}
HOT void wait_in_read(void)
{
    TIMED(read(channel[0], &(char){0}, 1) == 1);
}
HOT void wait_for_lock(void)
{
    TIMED(pthread_mutex_lock(&lock) == 0);
}

static void *worker(void *unused)
{
    wait_in_read();
    wait_for_lock();
    return unused;
}

int main(void)
{
    pthread_t thread;

    MUST(pipe(channel));
    MUST(pthread_mutex_lock(&lock));
    MUST(pthread_create(&thread, NULL, worker, NULL));
    wait_in_sleep();
    CHECK(write(channel[1], "x", 1) == 1, "write failed: %m");
    compute();
    MUST(pthread_mutex_unlock(&lock));
    MUST(pthread_join(thread, NULL));
    return 0;
}

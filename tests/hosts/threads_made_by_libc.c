// Works in a C11 thread and in a timer's notification thread; it never calls pthread_create.
// A profiler must find threads that the C library starts internally.
// build: gcc -O2 -g -pthread $SRC -o $OUT -lrt
// exit: 0
// hot: c11_thread_work timer_thread_work
#include "burn.h"
#include <semaphore.h>
#include <signal.h>
#include <threads.h>

static sem_t notified;

HOT int c11_thread_work(void *arg)
{
    (void)arg;
    BURN(0.2);
    return -42;
}

HOT void timer_thread_work(union sigval value)
{
    BURN(0.2);
    MUST(sem_post(value.sival_ptr));
}

int main(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                             .sigev_notify_function = timer_thread_work,
                             .sigev_value.sival_ptr = &notified};
    thrd_t thread;
    timer_t timer;
    int result;

    CHECK(thrd_create(&thread, c11_thread_work, NULL) == thrd_success, "thrd_create failed");
    CHECK(thrd_join(thread, &result) == thrd_success && result == -42,
          "the thread's result was lost");

    MUST(sem_init(&notified, 0, 0));
    MUST(timer_create(CLOCK_MONOTONIC, &event, &timer));
    MUST(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 1000000}}, NULL));
    MUST(sem_wait(&notified));
    MUST(timer_delete(timer));
    return ok();
}

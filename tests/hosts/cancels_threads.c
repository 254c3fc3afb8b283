// Cancels threads that are asleep, at work, or far from any cancellation point.
// A profiler must add no cancellation point, and survive being cancelled in its own handler.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: with_cancel_pending afterwards
#include "host.h"
#include <semaphore.h>

static sem_t ready;
static volatile int cleanups, reached_the_end;

HOT void with_cancel_pending(void) { WORK(); }
HOT void afterwards(void) { WORK(); }

static void count_cleanup(void *arg)
{
    (void)arg;
    cleanups++;
}

static void defer(void)
{
    pthread_cancel(pthread_self());
    with_cancel_pending();
    handle(SIGPROF, SIG_IGN, 0);
    MUST(pthread_detach(start_thread(nothing, NULL)));
    MUST(sem_post(&ready));
    reached_the_end = 1;
    pthread_testcancel();
}

static void doze(void)
{
    MUST(sem_post(&ready));
    sleep(100);
}

static void spin(void)
{
    MUST(sem_post(&ready));
    // NOLINTNEXTLINE(bugprone-*): asynchronous cancellation is the point
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    SPIN(LONG_MAX);
}

static void *victim(void *body)
{
    pthread_cleanup_push(count_cleanup, NULL);
    ((void (*)(void))body)();
    pthread_cleanup_pop(0);
    return NULL;
}

static void cancel(void (*body)(void))
{
    int before = cleanups;
    pthread_t thread = start_thread(victim, (void *)body);

    MUST(sem_wait(&ready));
    usleep(500);
    pthread_cancel(thread);
    CHECK(join(thread) == PTHREAD_CANCELED, "the thread was not cancelled");
    CHECK(cleanups == before + 1, "its cleanup handler ran %d times", cleanups - before);
}

int main(void)
{
    MUST(sem_init(&ready, 0, 0));
    cancel(defer);
    CHECK(reached_the_end, "the thread was cancelled before a cancellation point");
    for (int i = 0; i < 20; i++) {
        cancel(doze);
        cancel(spin);
    }
    afterwards();
    return ok();
}

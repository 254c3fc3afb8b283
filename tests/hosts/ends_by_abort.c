// Calls abort from a second thread while the main thread waits for it.
// A profiler must save the samples of both threads and let the process die of SIGABRT.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 134
// hot: main_work before_abort
// says: SIGABRT
#include "burn.h"
#include <pthread.h>
#include <sys/resource.h>

HOT void main_work(void) { BURN(0.2); }
HOT void before_abort(void) { BURN(0.2); }

static void must_not_run(void) { CHECK(0, "an exit handler ran"); }

static void *give_up(void *arg)
{
    (void)arg;
    before_abort();
    ok();
    abort();
}

int main(void)
{
    pthread_t thread;

    MUST(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));
    MUST(atexit(must_not_run));
    main_work();
    MUST(pthread_create(&thread, NULL, give_up, NULL));
    pthread_join(thread, NULL);
    CHECK(0, "the process outlived abort");
}

// Its children forbid themselves more memory or queued signals, and give up root.
// A profiler must cope when it cannot map, make a timer or open its own files.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: with_plenty
// says: hotline
// not: emulated (qemu ignores memory limits)
#include "host.h"

HOT void with_plenty(void) { WORK(); }

static void *work_briefly(void *arg)
{
    BURN(0.03);
    return arg;
}

static void work_in_two_threads(void)
{
    static char stack[1 << 18];
    pthread_attr_t attributes;
    pthread_t thread;

    MUST(pthread_attr_init(&attributes));
    MUST(pthread_attr_setstack(&attributes, stack, sizeof stack));
    MUST(pthread_create(&thread, &attributes, work_briefly, NULL));
    work_briefly(NULL);
    join(thread);
}

static int without_memory(void)
{
    void *volatile spare = malloc(10000); // pthread_create needs a little heap
    free(spare);
    set_limit(RLIMIT_AS, 0);
    work_in_two_threads();
    return 0;
}

static int without_queued_signals(void)
{
    set_limit(RLIMIT_SIGPENDING, 0);
    work_in_two_threads();
    return 0;
}

static int without_privilege(void)
{
    pthread_t thread = start_thread(work_briefly, NULL);

    if (getuid() == 0)
        MUST(setuid(65534));
    join(thread);
    set_limit(RLIMIT_NPROC, 0);
    work_briefly(NULL);
    return 0;
}

int main(void)
{
    with_plenty();
    expect_ending(start_child(without_memory), 0);
    expect_ending(start_child(without_queued_signals), 0);
    expect_ending(start_child(without_privilege), 0);
    return ok();
}

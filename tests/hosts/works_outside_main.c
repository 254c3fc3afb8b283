// Does all its work in constructors, destructors and exit handlers, of the process and of a thread.
// A profiler must cover more than main and more than a thread's start routine.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: early_constructor exit_handler late_destructor key_destructor
#include "host.h"

HOT void exit_handler(void) { WORK(); }

HOT void key_destructor(void *value)
{
    (void)value;
    WORK();
}

static void *set_key(void *arg)
{
    pthread_key_t key;

    MUST(pthread_key_create(&key, key_destructor));
    MUST(pthread_setspecific(key, &key));
    return arg;
}

HOT __attribute__((constructor(101))) void early_constructor(void)
{
    WORK();
    MUST(atexit(exit_handler));
    join(start_thread(set_key, NULL));
}

HOT __attribute__((destructor(101))) void late_destructor(void)
{
    WORK();
    ok();
}

int main(void) { return 0; }

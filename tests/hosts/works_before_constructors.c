// Works, sets a handler and starts a thread from .preinit_array, before any constructor.
// A profiler's wrappers must work before it has started, and must start it.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: early_thread
#include "host.h"

static volatile sig_atomic_t handled;

static void note(int sig) { handled = sig; }

HOT void *early_thread(void *arg)
{
    WORK();
    return arg;
}

HOT void before_everything(void)
{
    WORK();
    handle(SIGUSR1, note, 0);
    join(start_thread(early_thread, NULL));
}

__attribute__((used,
               section(".preinit_array"))) static void (*const preinit)(void) = before_everything;

int main(void)
{
    MUST(raise(SIGUSR1));
    CHECK(handled == SIGUSR1, "the early handler was lost");
    return ok();
}

// Calls backtrace from its own profiling timer's handler, and expects to see the interrupted code.
// A profiler that passes the signal on must leave a stack that libgcc can walk.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: being_traced
#include "host.h"
#include <execinfo.h>
#include <sys/time.h>

static void *volatile return_address;
static volatile sig_atomic_t traces, whole;

HOT void being_traced(void)
{
    return_address = __builtin_return_address(0);
    BURN(0.15);
    return_address = NULL;
}

static void trace(int sig)
{
    void *frames[32];
    int depth = backtrace(frames, 32);

    if (sig != SIGPROF || !return_address)
        return;
    traces++;
    for (int i = 0; i < depth; i++)
        whole += frames[i] == return_address;
}

int main(void)
{
    void *first;

    backtrace(&first, 1); // loads libgcc, which a handler must not do
    handle(SIGPROF, trace, SA_RESTART);
    MUST(setitimer(ITIMER_PROF, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL));
    being_traced();
    MUST(setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL));
    CHECK(traces > 0 && whole == traces, "%d of %d backtraces reached main", whole, traces);
    return ok();
}

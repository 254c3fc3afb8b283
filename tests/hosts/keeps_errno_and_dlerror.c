// Leaves values in errno and dlerror, works, and makes its first calls of what a profiler wraps.
// A profiler must neither set nor clear either, from its handler or from a lazy look-up.
// build: gcc -O2 -g -pthread $SRC -o $OUT -ldl
// exit: 0
// hot: watching_errno
#include "host.h"

HOT void watching_errno(void)
{
    volatile int *error = &errno;

    *error = EDOM;
    WORK();
    CHECK(*error == EDOM, "errno became %d during work", *error);
}

static void *worker(void *arg)
{
    CHECK(errno == 0, "a thread starts with errno %d", errno);
    CHECK(!dlerror(), "a thread starts with a dlerror");
    watching_errno();
    return arg;
}

int main(void)
{
    stack_t stack;

    CHECK(errno == 0, "main starts with errno %d", errno);
    CHECK(!dlerror(), "main starts with a dlerror");
    CHECK(!dlopen("/no/such/plugin.so", RTLD_NOW), "an absent plugin was loaded");
    watching_errno();
    signal(SIGUSR1, SIG_IGN);
    handle(SIGPROF, SIG_IGN, 0);
    mask_all(SIG_UNBLOCK);
    MUST(sigaltstack(NULL, &stack));
    usleep(20000);
    join(start_thread(worker, NULL));
    CHECK(errno == EDOM, "errno became %d in calls that succeeded", errno);

    const char *message = dlerror();
    CHECK(message && strstr(message, "/no/such/plugin.so"), "the pending dlerror was lost");
    return ok();
}

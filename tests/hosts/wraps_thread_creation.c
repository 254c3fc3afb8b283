// Defines pthread_create and sigaction itself, and finds the next ones with dlsym, as tracers do.
// A profiler must take its place in that chain, neither before it twice nor never.
// build: gcc -O2 -g -pthread $SRC -o $OUT -ldl
// exit: 0
// hot: wrapped_thread
// not: static (it needs the dynamic loader)
// not: linked (its definitions replace the profiler's, so the thread is not sampled)
#include "host.h"

static int creations, actions;

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *arg)
{
    __typeof__(pthread_create) *next = dlsym(RTLD_NEXT, "pthread_create");
    creations++;
    return next(thread, attributes, body, arg);
}

int sigaction(int sig, const struct sigaction *action, struct sigaction *old)
{
    __typeof__(sigaction) *next = dlsym(RTLD_NEXT, "sigaction");
    actions++;
    return next(sig, action, old);
}

HOT void *wrapped_thread(void *arg)
{
    WORK();
    return arg;
}

int main(void)
{
    handle(SIGPIPE, SIG_IGN, 0);
    join(start_thread(wrapped_thread, NULL));
    CHECK(creations == 1 && actions == 1, "%d creations and %d actions", creations, actions);
    return ok();
}

// Works with every signal masked by a handler's mask, a context's mask and a thread attribute.
// A profiler must do no harm, and may go blind only in the context, whose mask no call sets.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: in_masked_handler in_masked_thread
#include "host.h"
#include <ucontext.h>

HOT void in_masked_handler(int sig)
{
    (void)sig;
    WORK();
}

HOT void in_masked_context(void) { WORK(); }

HOT void *in_masked_thread(void *arg)
{
    WORK();
    CHECK(is_blocked(SIGPROF), "the attribute's mask does not read back");
    return arg;
}

int main(void)
{
    struct sigaction action = {.sa_handler = in_masked_handler};
    static ucontext_t outer, inner;
    static char stack[1 << 16];
    pthread_attr_t attributes;
    pthread_t thread;

    sigfillset(&action.sa_mask);
    MUST(sigaction(SIGALRM, &action, NULL));
    MUST(raise(SIGALRM));

    MUST(getcontext(&inner));
    inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    inner.uc_link = &outer;
    sigfillset(&inner.uc_sigmask);
    makecontext(&inner, in_masked_context, 0);
    MUST(swapcontext(&outer, &inner));

    MUST(pthread_attr_init(&attributes));
    MUST(pthread_attr_setsigmask_np(&attributes, &action.sa_mask));
    MUST(pthread_create(&thread, &attributes, in_masked_thread, NULL));
    join(thread);
    return ok();
}

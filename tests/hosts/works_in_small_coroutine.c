// Works on a coroutine stack with almost no room left, in a thread with a signal stack of its own.
// A profiler must take its samples on some other stack.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: at_the_edge
#include "host.h"
#include <ucontext.h>

HOT void at_the_edge(void) { SPIN(100000000); }

int main(void)
{
    static ucontext_t outer, inner;
    static char signal_stack[1 << 16];
    size_t page = sysconf(_SC_PAGESIZE);
    char *area = map_pages(2 * page, PROT_READ | PROT_WRITE);

    MUST(sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL));
    MUST(mprotect(area, page, PROT_NONE));
    MUST(getcontext(&inner));
    inner.uc_stack = (stack_t){.ss_sp = area + page, .ss_size = 512};
    inner.uc_link = &outer;
    makecontext(&inner, at_the_edge, 0);
    MUST(swapcontext(&outer, &inner));
    return ok();
}

// Overflows its stack again and again, and recovers on a signal stack, as language runtimes do.
// A profiler must not swallow the fault, nor take that stack's place.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: between_overflows
#include "host.h"
#include <setjmp.h>

static sigjmp_buf recovered;
static char signal_stack[1 << 16];
static volatile int forever = 1;

HOT void between_overflows(void) { BURN(0.04); }

HOT int descend(void)
{
    volatile char frame[512] = {0};
    SPIN(1000);
    return forever ? descend() + frame[0] : 0;
}

static void on_overflow(int sig)
{
    char *here = __builtin_frame_address(0);

    CHECK(here > signal_stack && here < signal_stack + sizeof signal_stack, "on the wrong stack");
    siglongjmp(recovered, sig);
}

int main(void)
{
    set_limit(RLIMIT_STACK, 1 << 20);
    MUST(sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL));
    handle(SIGSEGV, on_overflow, SA_ONSTACK);
    for (volatile int i = 0; i < 20; i++) {
        if (!sigsetjmp(recovered, 1))
            descend();
        between_overflows();
    }
    return ok();
}

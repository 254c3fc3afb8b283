// Leaves a fast timer's handler by siglongjmp, thousands of times, wherever the signal strikes.
// A profiler's handler must never be left half-done.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: between_jumps after_jumping
#include "host.h"
#include <setjmp.h>
#include <sys/time.h>

static sigjmp_buf restart;

HOT void between_jumps(void) { SPIN(LONG_MAX); }
HOT void after_jumping(void) { WORK(); }

static void jump(int sig) { siglongjmp(restart, sig); }

int main(void)
{
    static long long end;

    end = thread_cpu_ns() + 200000000;
    if (!sigsetjmp(restart, 1)) {
        handle(SIGALRM, jump, 0);
        MUST(setitimer(ITIMER_REAL, &(struct itimerval){{0, 97}, {0, 97}}, NULL));
    }
    if (thread_cpu_ns() < end)
        between_jumps();
    signal(SIGALRM, SIG_IGN);
    MUST(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL));
    after_jumping();
    return ok();
}

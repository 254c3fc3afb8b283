// Checks that it starts with no handler, timer or signal stack, and reads back all that it sets.
// A profiler must hide its own, in new threads and forked children too.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: between_checks
#include "host.h"
#include <setjmp.h>
#include <sys/time.h>

HOT void between_checks(void) { WORK(); }

static void on_signal(int sig) { (void)sig; }

static int check_untouched(void)
{
    struct sigaction action;
    struct itimerval timer;
    stack_t stack;

    for (int sig = 1; sig < NSIG; sig++)
        if (sigaction(sig, NULL, &action) == 0)
            CHECK((action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) &&
                      !(action.sa_flags & SA_SIGINFO),
                  "signal %d has a handler", sig);
    for (int which = ITIMER_REAL; which <= ITIMER_PROF; which++)
        CHECK(getitimer(which, &timer) == 0 && !timerisset(&timer.it_value), "timer %d runs",
              which);
    MUST(sigaltstack(NULL, &stack));
    CHECK(stack.ss_flags == SS_DISABLE, "there is a signal stack");
    CHECK(!is_blocked(SIGPROF), "SIGPROF is blocked");
    return 0;
}

static void *check_in_thread(void *arg)
{
    check_untouched();
    return arg;
}

static void check_action(int sig, int flags, int masked)
{
    const int visible = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER | SA_RESETHAND;
    struct sigaction set = {.sa_handler = on_signal, .sa_flags = flags}, got;

    sigaddset(&set.sa_mask, masked);
    MUST(sigaction(sig, &set, NULL));
    MUST(sigaction(sig, NULL, &got));
    CHECK(got.sa_handler == on_signal && (got.sa_flags & visible) == flags,
          "signal %d has flags %#x, not %#x", sig, got.sa_flags, flags);
    for (int other = 1; other < SIGSYS; other++)
        CHECK(sigismember(&got.sa_mask, other) == (other == masked),
              "signal %d's mask differs in %d", sig, other);
}

static void check_mask_after_jump(void)
{
    sigjmp_buf unblocked, blocked;

    if (!sigsetjmp(unblocked, 1)) {
        mask_all(SIG_BLOCK);
        if (!sigsetjmp(blocked, 1)) {
            mask_all(SIG_UNBLOCK);
            siglongjmp(blocked, 1);
        }
        CHECK(is_blocked(SIGPROF), "siglongjmp did not block SIGPROF again");
        siglongjmp(unblocked, 1);
    }
    CHECK(!is_blocked(SIGPROF), "siglongjmp left SIGPROF blocked");
}

int main(void)
{
    static const int signals[] = {SIGPROF, SIGUSR1, SIGUSR2, SIGSEGV, SIGTERM, SIGALRM};

    check_untouched();
    join(start_thread(check_in_thread, NULL));
    expect_ending(start_child(check_untouched), 0);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        check_action(signals[i], 0, SIGPROF);
        check_action(signals[i], SA_ONSTACK | SA_RESTART, SIGHUP);
        check_action(signals[i], SA_NODEFER | SA_RESETHAND, SIGINT);
    }
    check_mask_after_jump();
    between_checks();
    return ok();
}

// Uses SIGPROF as an ordinary signal: blocked, pending, waited for, handled once, and then fatal.
// A profiler must keep all of those meanings; it cannot sample while one is pending.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: while_blocked
// not: emulated (qemu keeps one pending signal of a kind, so a sample can displace the program's)
#include "host.h"

static volatile sig_atomic_t handled;

HOT void while_blocked(void) { WORK(); }
HOT void while_pending(void) { BURN(0.02); }

static void count(int sig) { handled += sig == SIGPROF; }

static int die_of_it(void) { return raise(SIGPROF); }

int main(void)
{
    sigset_t set;
    int sig;

    handle(SIGPROF, count, SA_RESETHAND);
    mask_all(SIG_BLOCK);
    while_blocked();
    MUST(raise(SIGPROF));
    while_pending();
    MUST(sigpending(&set));
    CHECK(!handled && sigismember(&set, SIGPROF), "a blocked SIGPROF is not pending");
    MUST(sigwait(&set, &sig));
    CHECK(!handled && sig == SIGPROF, "sigwait gave signal %d", sig);

    MUST(raise(SIGPROF));
    mask_all(SIG_UNBLOCK);
    CHECK(handled == 1, "unblocking ran the handler %d times", handled);
    expect_ending(start_child(die_of_it), -SIGPROF);
    return ok();
}

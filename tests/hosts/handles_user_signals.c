// Handles SIGUSR1, SIGUSR2 and every real-time signal, and sends each to itself a known number of
// times. A profiler must keep sampling, pass on every one of those signals, and add none.
// build: gcc -O2 -g $SRC -o $OUT
// exit: 0
// hot: between_signals
// not: emulated (qemu keeps the last signals for itself)
#include "burn.h"
#include <signal.h>

enum { ROUNDS = 4 };

static volatile sig_atomic_t seen[NSIG];

HOT void between_signals(void) { BURN(0.1); }

static void count(int sig) { seen[sig]++; }

static int is_user_signal(int sig) { return sig == SIGUSR1 || sig == SIGUSR2 || sig >= SIGRTMIN; }

int main(void)
{
    for (int sig = 1; sig <= SIGRTMAX; sig++)
        if (is_user_signal(sig))
            CHECK(signal(sig, count) == SIG_DFL, "signal %d was not at its default", sig);

    for (int round = 1; round <= ROUNDS; round++) {
        between_signals();
        for (int sig = 1; sig <= SIGRTMAX; sig++) {
            if (!is_user_signal(sig))
                continue;
            MUST(raise(sig));
            CHECK(seen[sig] == round, "signal %d: sent %d, handled %d", sig, round, seen[sig]);
        }
    }
    return ok();
}

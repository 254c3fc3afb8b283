// Ignores SIGPROF and SIGTERM, blocks every signal by a raw system call, and execs.
// A profiler must start under that state, hand it on, and still sample.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: under_inherited_mask
// not: emulated (exec leaves the emulator)
#include "host.h"
#include <sys/syscall.h>

HOT void under_inherited_mask(void) { WORK(); }

int main(int argc, char **argv)
{
    unsigned long all = ~0UL;

    if (argc == 1) {
        handle(SIGTERM, SIG_IGN, 0);
        handle(SIGPROF, SIG_IGN, 0);
        MUST((int)syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, NULL, sizeof all));
        BURN(0.02);
        execl(argv[0], argv[0], "again", (char *)NULL);
        CHECK(0, "exec failed: %m");
    }
    under_inherited_mask();
    CHECK(is_blocked(SIGPROF) && is_blocked(SIGSEGV) && is_blocked(SIGUSR2), "the mask was lost");
    CHECK(signal(SIGPROF, SIG_DFL) == SIG_IGN, "SIGPROF is no longer ignored");
    mask_all(SIG_UNBLOCK);
    MUST(raise(SIGTERM));
    return ok();
}

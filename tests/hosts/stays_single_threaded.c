// Relies on being the only thread in its process, as programs that enter namespaces do.
// A profiler must not start a helper thread or child while the program runs.
// build: gcc -O2 -g $SRC -o $OUT
// exit: 0
// hot: working_alone
// not: emulated (qemu has a thread of its own)
#include "burn.h"
#include <sched.h>
#include <sys/single_threaded.h>
#include <sys/wait.h>

HOT void working_alone(void) { BURN(0.4); }

static void check_alone(void)
{
    CHECK(__libc_single_threaded, "the C library has started a thread");
    // This changes nothing in a lone thread, and fails with EINVAL if there are others.
    CHECK(unshare(CLONE_THREAD) == 0 || errno != EINVAL, "the kernel sees another thread");
    CHECK(waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD,
          "there is an unknown child");
}

int main(void)
{
    check_alone();
    working_alone();
    check_alone();
    return ok();
}

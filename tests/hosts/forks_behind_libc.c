// Makes children by the clone system call, which runs no fork handlers, with and without shared
// memory. A profiler must not let them finish, or write to, the parent's profile.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: before_cloning after_cloning
// not: emulated (qemu lacks these forms of clone)
#include "host.h"
#include <sched.h>
#include <sys/syscall.h>

HOT void before_cloning(void) { WORK(); }
HOT void after_cloning(void) { WORK(); }

static int share_memory(void *arg)
{
    (void)arg;
    SPIN(10000000);
    _exit(6);
}

int main(void)
{
    static _Alignas(16) char stack[1 << 16];

    before_cloning();
    pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        BURN(0.02);
        exit(5);
    }
    expect_ending(child, 5);
    expect_ending(clone(share_memory, stack + sizeof stack, CLONE_VM | SIGCHLD, NULL), 6);
    after_cloning();
    return ok();
}

// Its children use seccomp: to refuse debugging calls, to die of them, and to allow almost nothing.
// A profiler must not get a program killed by its own filter.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: calls_refused calls_fatal
// says: hotline
// not: emulated (qemu has no seccomp)
#include "host.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define ON_CALL(number, action)                                                                    \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1), BPF_STMT(BPF_RET | BPF_K, action)

static void filter(unsigned on_debugging, unsigned on_others)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        ON_CALL(SYS_process_vm_readv, on_debugging),
        ON_CALL(SYS_perf_event_open, on_debugging),
        ON_CALL(SYS_ptrace, on_debugging),
        ON_CALL(SYS_exit_group, SECCOMP_RET_ALLOW),
        ON_CALL(SYS_rt_sigreturn, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, on_others),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};

    MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program));
}

HOT int calls_refused(void)
{
    filter(SECCOMP_RET_ERRNO | EPERM, SECCOMP_RET_ALLOW);
    WORK();
    return 0;
}

HOT int calls_fatal(void)
{
    WORK();
    filter(SECCOMP_RET_KILL_PROCESS, SECCOMP_RET_ALLOW);
    BURN(0.03);
    return 0;
}

static int only_computes(void)
{
    filter(SECCOMP_RET_KILL_PROCESS, SECCOMP_RET_KILL_PROCESS);
    SPIN(30000000);
    _exit(0);
}

int main(void)
{
    set_limit(RLIMIT_CORE, 0);
    expect_ending(start_child(calls_refused), 0);
    expect_ending(start_child(calls_fatal), 0);
    expect_ending(start_child(only_computes), 0);
    return ok();
}

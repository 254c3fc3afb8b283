#include "runtime/sandbox.h"

#include "runtime/sys.h"
#include "runtime/unwind/unwind.h"

#include <linux/audit.h>
#include <linux/seccomp.h>

#define ACTION_BITS 0xffff0000U

static bool holds(uint16_t code, uint32_t value, uint32_t operand)
{
    switch (BPF_OP(code)) {
    case BPF_JEQ:
        return value == operand;
    case BPF_JGT:
        return value > operand;
    case BPF_JGE:
        return value >= operand;
    default:
        return value & operand;
    }
}

/* Runs the filter as far as the call's number decides. One that looks at arguments counts as
 * lethal. */
static bool kills(const struct sock_fprog *filter, uint32_t call)
{
    uint32_t value = 0, arch = hl_arch_machine | __AUDIT_ARCH_64BIT | __AUDIT_ARCH_LE;
    struct sock_filter step;

    for (size_t at = 0;
         at < filter->len && hl_read_checked(&step, (uintptr_t)&filter->filter[at], sizeof step);
         at++) {
        if (step.code == (BPF_RET | BPF_K))
            return (int32_t)(step.k & ACTION_BITS) < (int32_t)SECCOMP_RET_ERRNO;
        if (step.code == (BPF_LD | BPF_W | BPF_ABS) &&
            step.k <= offsetof(struct seccomp_data, arch))
            value = step.k == offsetof(struct seccomp_data, nr) ? call : arch;
        else if (step.code == (BPF_JMP | BPF_JA))
            at += step.k;
        else if (BPF_CLASS(step.code) == BPF_JMP && BPF_SRC(step.code) == BPF_K)
            at += holds(step.code, value, step.k) ? step.jt : step.jf;
        else
            break;
    }
    return true;
}

bool hl_filter_is_lethal(const struct sock_fprog *filter)
{
    /* Those that a filter is likely to leave out; no list that has them all lacks our others. */
    static const uint32_t calls[] = {
        SYS_process_vm_readv, SYS_rt_sigreturn, SYS_rt_sigprocmask, SYS_rt_tgsigqueueinfo,
        SYS_sigaltstack,      SYS_timer_create, SYS_clone,          SYS_execve,
        SYS_close_range,      SYS_unshare,      SYS_openat,         SYS_fallocate,
        SYS_renameat,         SYS_renameat2,    SYS_unlinkat,       SYS_memfd_create,
        SYS_getrusage,        SYS_prctl,        SYS_madvise};
    struct sock_fprog copy;

    if (!hl_read_checked(&copy, (uintptr_t)filter, sizeof copy))
        return false;
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (kills(&copy, calls[i]))
            return true;
    return false;
}

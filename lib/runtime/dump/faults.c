#include "runtime/dump/faults.h"

#include "runtime/arch/arch.h"
#include "runtime/process.h"
#include "runtime/unwind/unwind.h"
#include "settings/signal_names.h"

enum { ANY_CODE = 0, NULL_PAGE_SIZE = 4096, NEAR_STACK_POINTER = 64 * 1024 };

static const struct {
    int signal, code;
    const char *text;
} explanations[] = {
    {SIGSEGV, SEGV_MAPERR, "segmentation fault: nothing is mapped"},
    {SIGSEGV, SEGV_ACCERR, "segmentation fault: this access is not allowed"},
    {SIGSEGV, SI_KERNEL, "segmentation fault: a wild pointer or a misaligned vector"},
    {SIGSEGV, ANY_CODE, "segmentation fault"},
    {SIGBUS, BUS_ADRALN, "bus error: a misaligned access"},
    {SIGBUS, BUS_ADRERR, "bus error: a mapped file is too short or its disk is full"},
    {SIGBUS, BUS_MCEERR_AR, "bus error: the memory is faulty"},
    {SIGBUS, ANY_CODE, "bus error"},
    {SIGFPE, FPE_INTDIV, "integer division by zero"},
    {SIGFPE, FPE_INTOVF, "integer overflow"},
    {SIGFPE, FPE_FLTDIV, "floating-point division by zero"},
    {SIGFPE, FPE_FLTOVF, "floating-point overflow"},
    {SIGFPE, FPE_FLTUND, "floating-point underflow"},
    {SIGFPE, FPE_FLTRES, "inexact floating-point result"},
    {SIGFPE, FPE_FLTINV, "invalid floating-point operation"},
    {SIGFPE, ANY_CODE, "arithmetic error"},
    {SIGILL, ANY_CODE, "illegal instruction"},
    {SIGABRT, ANY_CODE, "aborted"},
};

static const char *explain(const siginfo_t *cause)
{
    for (size_t i = 0; i < sizeof explanations / sizeof *explanations; i++)
        if (explanations[i].signal == cause->si_signo &&
            (explanations[i].code == cause->si_code || explanations[i].code == ANY_CODE))
            return explanations[i].text;
    return "fatal signal";
}

static const char *likely_reason(uintptr_t address, const ucontext_t *context)
{
    uintptr_t sp = hl_arch_context_sp(context);
    char byte;

    if (address < NULL_PAGE_SIZE)
        return "a null pointer";
    if (address == hl_arch_context_pc(context))
        return "a jump to what is not code";
    /* A large frame takes the stack pointer itself far beyond the end. */
    if ((address < sp && sp - address < NEAR_STACK_POINTER) ||
        !hl_read_checked(&byte, sp, sizeof byte))
        return "a stack overflow";
    return NULL;
}

void hl_describe_fault(const siginfo_t *cause, const ucontext_t *context, struct hl_buffer *words)
{
    uintptr_t address = (uintptr_t)cause->si_addr;
    bool was_sent = cause->si_code <= 0;

    hl_buffer_print(words, "pid %d crashed with SIG%s (%s)", hl_process.pid,
                    hl_signal_name(cause->si_signo), explain(cause));
    if (was_sent && cause->si_pid != hl_process.pid)
        hl_buffer_print(words, ", sent by pid %d", cause->si_pid);
    if (was_sent || cause->si_code == SI_KERNEL)
        return;
    hl_buffer_print(words, " at address 0x%lx", address);
    const char *reason = cause->si_signo == SIGSEGV ? likely_reason(address, context) : NULL;
    if (reason)
        hl_buffer_print(words, ", most likely %s", reason);
}

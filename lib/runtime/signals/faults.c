#include "runtime/signals/faults.h"

#include "runtime/os.h"
#include "runtime/sys.h"
#include "runtime/unwind/unwind.h"

#include <errno.h>
#include <stdlib.h>

enum { HANDLER_FRAMES_SIZE = 64 * 1024, SMALLEST_SIGNAL_FRAME = 1024, FRAMES_BELOW_ABORT = 6 };

static HL_THREAD_LOCAL struct {
    int signal, code;
    void *address;
    uintptr_t pc, frame;
} last_fault;

void hl_note_fault(const siginfo_t *info, const ucontext_t *context)
{
    if (hl_is_fault(info))
        last_fault = (__typeof__(last_fault)){info->si_signo, info->si_code, info->si_addr,
                                              hl_arch_context_pc(context), (uintptr_t)context};
}

/* A signal raised in the handler arrives below the handler's frame, or after its return. */
static bool follows_last_fault(const ucontext_t *context)
{
    ucontext_t frame;

    return hl_arch_context_pc(context) == last_fault.pc ||
           (last_fault.frame - hl_arch_context_sp(context) < HANDLER_FRAMES_SIZE &&
            hl_read_checked(&frame, last_fault.frame, sizeof frame) &&
            hl_arch_context_pc(&frame) == last_fault.pc);
}

siginfo_t hl_original_cause(const siginfo_t *info, const ucontext_t *context)
{
    siginfo_t cause = *info;

    if (!hl_is_fault(info) && info->si_pid == HL_SYS(getpid, 0) &&
        info->si_signo == last_fault.signal && follows_last_fault(context)) {
        cause.si_code = last_fault.code;
        cause.si_addr = last_fault.address;
    }
    return cause;
}

/* The kernel writes where the frame would go, which grows the stack if it can grow. */
bool hl_has_overflowed_stack(const ucontext_t *context)
{
    uintptr_t probe = hl_arch_context_sp(context) - SMALLEST_SIGNAL_FRAME;
    bool is_in_use = (uintptr_t)context < hl_arch_context_sp(context) &&
                     hl_arch_context_sp(context) - (uintptr_t)context < HANDLER_FRAMES_SIZE;

    return !is_in_use && HL_SYS(rt_sigpending, probe, sizeof(hl_signals)) == -EFAULT;
}

bool hl_is_inside_abort(const ucontext_t *context)
{
    struct hl_unwinder unwinder = {0};
    struct hl_stack stack;
    uintptr_t start = (uintptr_t)abort;

    hl_unwind_blocked(start, hl_arch_context_sp(context), &stack);
    hl_place entry = stack.places[0];
    hl_unwind(&unwinder, context, &stack);
    for (uint32_t i = 0; i < stack.depth && i < FRAMES_BELOW_ABORT; i++)
        if (hl_place_module(stack.places[i]) == hl_place_module(entry) &&
            hl_unwind_function_start(start + (stack.places[i] - entry)) == start)
            return true;
    return false;
}

#include "runtime/signals/handlers.h"

#include "runtime/dump/dump.h"
#include "runtime/ending.h"
#include "runtime/output/results.h"
#include "runtime/output/storage.h"
#include "runtime/process.h"
#include "runtime/sampling/sampler.h"
#include "runtime/signals/faults.h"
#include "runtime/signals/mask.h"
#include "runtime/threads.h"

#include <errno.h>

HL_THREAD_LOCAL volatile struct hl_handler_runs hl_handler_runs;

struct delivery {
    siginfo_t *info;
    ucontext_t *context;
    bool is_for_program;
};

/* Returns false if RUN leaves the signal to the program. Little is on the stack so far, which may
 * be a small one of the program's. */
static bool serve(void (*run)(void *), siginfo_t *info, void *context)
{
    struct delivery delivery = {info, context, false};
    struct hl_thread *self = hl_self;
    int program_errno = errno;

    hl_handler_runs.ours++;
    if (self)
        self->interrupted_at = context;
    hl_run_on_roomy_stack(run, &delivery);
    if (self)
        self->interrupted_at = NULL;
    errno = program_errno;
    return !delivery.is_for_program;
}

static void die(void *argument)
{
    const struct delivery *delivery = argument;

    hl_end_by_signal(delivery->info, hl_original_cause(delivery->info, delivery->context),
                     delivery->context);
}

static void serve_sigprof(void *argument)
{
    struct delivery *delivery = argument;

    if (hl_is_sample(delivery->info))
        hl_take_sample(delivery->info, delivery->context);
    else if (hl_is_hold_request(delivery->info))
        hl_wait_while_held();
    else if (!hl_dump_answer(delivery->info, delivery->context))
        delivery->is_for_program = !hl_mask_defer(delivery->info, delivery->context);
}

/* We run with everything blocked, so the mask that the kernel would have set is ours to set. */
static void call_program(int signal, siginfo_t *info, ucontext_t *context)
{
    const struct hl_action *action = hl_program_action(signal);

    hl_mask_signals(SIG_SETMASK, hl_signals_of(&context->uc_sigmask) | action->mask |
                                     HL_SIGNAL(signal) | HL_SIGNAL(SIGPROF));
    action->function(signal, info, context);
}

void hl_on_sigprof(int signal, siginfo_t *info, void *context)
{
    if (serve(serve_sigprof, info, context) || hl_program_action(signal)->disposition == SIG_IGN)
        return;
    if (hl_program_action(signal)->disposition != SIG_DFL && hl_action_consume(signal)) {
        hl_handler_runs.programs++;
        call_program(signal, info, context);
    } else {
        serve(die, info, context);
    }
}

void hl_dump_stacks(const ucontext_t *context)
{
    if (hl_dump_print(HL_DUMP_STACKS, context) && hl_is_profiling() && !hl_has_ended())
        hl_refresh_results();
}

static void serve_dump_signal(void *argument)
{
    const struct delivery *delivery = argument;

    if (hl_process.is_launcher && hl_is_our_process())
        hl_dump_forward(delivery->info->si_signo);
    if (!hl_process.is_enabled || !hl_is_our_process())
        return;
    if (delivery->info->si_signo == hl_process.settings.pcs_signal)
        hl_dump_print(HL_DUMP_PCS, delivery->context);
    else
        hl_dump_stacks(delivery->context);
}

/* A fault of ours on the mapped profile, or a signal that must wait because the program blocked it.
 */
static bool is_settled(const siginfo_t *info, ucontext_t *context)
{
    if (!hl_is_fault(info))
        return hl_mask_defer(info, context);
    return info->si_signo == SIGBUS && hl_storage_survive_fault(info->si_addr);
}

void hl_on_unhandled(int signal, siginfo_t *info, void *context)
{
    const struct hl_action *action = hl_program_action(signal);

    if (hl_is_dump_signal(signal)) {
        serve(serve_dump_signal, info, context);
        /* MPICH learns of failed ranks this way. */
        if (action->is_mpi_internal && action->disposition != SIG_IGN)
            call_program(signal, info, context);
    } else if (!is_settled(info, context)) {
        serve(die, info, context);
    }
}

static void die_from_relay(void (*run)(void *), siginfo_t *info, void *context)
{
    hl_mask_signals(SIG_SETMASK, HL_ALL_SIGNALS);
    serve(run, info, context);
}

/* When the handler returns, abort resets the action behind our back and raises the signal again. */
static void die_if_aborting(void *argument)
{
    const struct delivery *delivery = argument;

    if (hl_is_inside_abort(delivery->context))
        die(argument);
}

static HL_WRAPPER_CODE void call_abort_handler(int signal, siginfo_t *info, void *context)
{
    hl_program_action(signal)->function(signal, info, context);
    die_from_relay(die_if_aborting, info, context);
}

/* Returns true if the program's handler must not run now. */
static bool screen_segv(siginfo_t *info, ucontext_t *context)
{
    if (!hl_action_is_guarding(SIGSEGV))
        return false;
    /* Without us, the kernel would have found no room for the handler, and killed the process. */
    if (hl_has_overflowed_stack(context)) {
        die_from_relay(die, info, context);
        return true;
    }
    /* The signal comes again, this time on the stack that the program expects. */
    hl_action_stop_guarding();
    if (!hl_is_fault(info)) {
        hl_mask_signals(SIG_BLOCK, HL_SIGNAL(SIGSEGV));
        hl_resend_signal(info, true);
    }
    return true;
}

HL_WRAPPER_CODE void hl_on_handled(int signal, siginfo_t *info, void *context)
{
    hl_handler *function = hl_program_action(signal)->function;

    if (hl_is_crash_signal(signal)) {
        if (is_settled(info, context) || (signal == SIGSEGV && screen_segv(info, context)))
            return;
        hl_note_fault(info, context);
    }
    if (!hl_action_consume(signal)) {
        hl_resend_signal(info, true);
        return;
    }
    hl_handler_runs.programs++;
    hl_mask_enter_handler(hl_program_action(signal)->mask, context);
    /* A tail call, so that a backtrace in the handler looks as it does without us. */
    if (signal == SIGABRT)
        call_abort_handler(signal, info, context);
    else
        function(signal, info, context);
}

#include "runtime/signals/actions.h"

#include "runtime/process.h"
#include "runtime/signals/handlers.h"
#include "runtime/signals/mask.h"

#include <stdatomic.h>

/* libc's own name for sigaction, which no wrapper takes. */
int __sigaction(int signal, const struct sigaction *wanted, struct sigaction *old);

#define CRASH_SIGNALS                                                                              \
    (HL_SIGNAL(SIGSEGV) | HL_SIGNAL(SIGBUS) | HL_SIGNAL(SIGFPE) | HL_SIGNAL(SIGILL) |              \
     HL_SIGNAL(SIGABRT) | HL_SIGNAL(SIGTRAP) | HL_SIGNAL(SIGSYS))
#define ENDING_SIGNALS                                                                             \
    (HL_SIGNAL(SIGTERM) | HL_SIGNAL(SIGINT) | HL_SIGNAL(SIGHUP) | HL_SIGNAL(SIGQUIT) |             \
     HL_SIGNAL(SIGPIPE) | HL_SIGNAL(SIGALRM) | HL_SIGNAL(SIGXCPU) | HL_SIGNAL(SIGXFSZ))

enum { RESTORER_FLAG = 0x04000000, LAST_STANDARD_SIGNAL = 31 };

static struct hl_action actions[NSIG];
static bool is_inside_mpi_init;

bool hl_is_dump_signal(int signal)
{
    return signal == hl_process.settings.pcs_signal || signal == hl_process.settings.stacks_signal;
}

bool hl_is_crash_signal(int signal)
{
    return CRASH_SIGNALS & HL_SIGNAL(signal);
}

static bool takes_default_of(int signal)
{
    /* A container's first process survives signals that it does not handle. */
    bool saves_on_ending = hl_process.is_sampled && hl_process.pid != 1;

    return signal == SIGPROF || hl_is_dump_signal(signal) ||
           (hl_is_crash_signal(signal) && !hl_process.is_launcher) ||
           (ENDING_SIGNALS & HL_SIGNAL(signal) && saves_on_ending);
}

static bool is_function(sighandler_t disposition)
{
    return disposition != SIG_DFL && disposition != SIG_IGN;
}

static bool is_ours(const struct sigaction *action)
{
    return action->sa_sigaction == hl_on_sigprof || action->sa_sigaction == hl_on_unhandled ||
           action->sa_sigaction == hl_on_handled;
}

static struct sigaction shown_for(const struct hl_action *action)
{
    struct sigaction shown = {.sa_handler = action->disposition,
                              .sa_flags = action->flags,
                              .sa_restorer = action->restorer};

    hl_store_signals(&shown.sa_mask, action->mask);
    return shown;
}

bool hl_action_is_guarding(int signal)
{
    return signal == SIGSEGV && !(actions[signal].flags & SA_ONSTACK) &&
           !actions[signal].has_handled_fault && !hl_process.is_launcher;
}

static struct sigaction real_for(int signal)
{
    const struct hl_action *action = &actions[signal];
    struct sigaction real = shown_for(action);

    if (signal == SIGPROF || action->is_mpi_internal ||
        (real.sa_handler == SIG_DFL && takes_default_of(signal))) {
        real.sa_sigaction = signal == SIGPROF ? hl_on_sigprof : hl_on_unhandled;
        real.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
        /* SIGBUS stays open while sampling, in case someone truncates the mapped profile. */
        hl_store_signals(&real.sa_mask,
                         HL_ALL_SIGNALS & ~(signal == SIGPROF ? HL_SIGNAL(SIGBUS) : 0));
    } else if (is_function(real.sa_handler)) {
        real.sa_sigaction = hl_on_handled;
        real.sa_flags = (int)((unsigned)real.sa_flags & ~SA_RESETHAND) | SA_SIGINFO |
                        (hl_action_is_guarding(signal) ? SA_ONSTACK : 0);
        /* The program's alternate stack may be too small for a second handler. */
        hl_store_signals(&real.sa_mask, action->flags & SA_ONSTACK
                                            ? action->mask | HL_SIGNAL(SIGPROF)
                                            : hl_mask_for_handler(action->mask));
    }
    return real;
}

static void install(int signal)
{
    struct sigaction real = real_for(signal);

    __sigaction(signal, &real, NULL);
}

static void remember(int signal, const struct sigaction *wanted)
{
    struct hl_action *action = &actions[signal];

    if (is_function(wanted->sa_handler))
        action->function = wanted->sa_sigaction;
    action->disposition = wanted->sa_handler;
    action->flags = wanted->sa_flags;
    action->mask = hl_signals_of(&wanted->sa_mask) & ~(HL_SIGNAL(SIGKILL) | HL_SIGNAL(SIGSTOP));
    action->restorer = wanted->sa_restorer;
}

void hl_actions_take_over(void)
{
    for (int signal = 1; signal < NSIG; signal++) {
        struct sigaction real;
        if (!takes_default_of(signal) || __sigaction(signal, NULL, &real) != 0 || is_ours(&real))
            continue;
        remember(signal, &real);
        install(signal);
    }
}

void hl_actions_hand_back(void)
{
    for (int signal = 1; signal < NSIG; signal++) {
        struct sigaction real, shown = shown_for(&actions[signal]);
        if (signal != SIGPROF && __sigaction(signal, NULL, &real) == 0 && is_ours(&real))
            __sigaction(signal, &shown, NULL);
    }
}

static bool can_be_caught(int signal)
{
    if (signal > LAST_STANDARD_SIGNAL)
        return signal >= SIGRTMIN && signal < NSIG;
    return signal > 0 && signal != SIGKILL && signal != SIGSTOP;
}

static void set_action(int signal, const struct sigaction *wanted, const struct sigaction *previous)
{
    struct hl_action *action = &actions[signal];
    struct sigaction installed;

    action->is_mpi_internal = is_inside_mpi_init && hl_is_dump_signal(signal) &&
                              wanted->sa_handler != SIG_DFL &&
                              (previous->sa_handler == SIG_DFL || action->is_mpi_internal);
    /* Someone who read one of our handlers from the kernel is putting it back. */
    if (!is_ours(wanted))
        remember(signal, wanted);
    else if (wanted->sa_sigaction != hl_on_handled)
        action->disposition = SIG_DFL;
    install(signal);
    /* libc adds its restorer, and the program reads that back. */
    __sigaction(signal, NULL, &installed);
    action->flags |= installed.sa_flags & RESTORER_FLAG;
    action->restorer = installed.sa_restorer;
}

int hl_action_change(int signal, const struct sigaction *wanted, struct sigaction *old)
{
    struct sigaction previous;

    if (!can_be_caught(signal))
        return __sigaction(signal, wanted, old);
    bool is_kept = wanted && hl_is_our_process();
    if (__sigaction(signal, is_kept ? NULL : wanted, &previous) != 0)
        return -1;
    if (is_ours(&previous))
        previous = shown_for(&actions[signal]);
    if (is_kept)
        set_action(signal, wanted, &previous);
    if (old)
        *old = previous;
    return 0;
}

const struct hl_action *hl_program_action(int signal)
{
    return &actions[signal];
}

bool hl_action_consume(int signal)
{
    if (!((unsigned)actions[signal].flags & SA_RESETHAND))
        return true;
    bool was_armed = is_function(atomic_exchange(&actions[signal].disposition, SIG_DFL));
    install(signal);
    return was_armed;
}

void hl_action_stop_guarding(void)
{
    actions[SIGSEGV].has_handled_fault = true;
    install(SIGSEGV);
}

void hl_actions_note_mpi_init(bool is_inside)
{
    is_inside_mpi_init = is_inside;
}

void hl_actions_reveal(void)
{
    if (actions[SIGPROF].disposition == SIG_IGN)
        __sigaction(SIGPROF, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

void hl_actions_conceal(void)
{
    if (actions[SIGPROF].disposition == SIG_IGN)
        install(SIGPROF);
}

void hl_action_abdicate(int signal)
{
    __sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

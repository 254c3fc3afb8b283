/* Signal actions, masks and alternate stacks read back as the program set them. */
#include "runtime/signals/actions.h"
#include "runtime/signals/altstack.h"
#include "runtime/signals/mask.h"
#include "wrap/wrap.h"

#include <errno.h>

/* The signals that siginterrupt has told `signal` not to restart calls for. */
static _Atomic hl_signals interrupting;

static bool is_valid(int signal)
{
    return signal > 0 && signal < NSIG;
}

WRAP(int, sigaction, (int signal, const struct sigaction *wanted, struct sigaction *old))
{
    return hl_is_active() ? hl_action_change(signal, wanted, old)
                          : REAL(sigaction)(signal, wanted, old);
}

WRAP(int, sigprocmask, (int how, const sigset_t *set, sigset_t *old))
{
    return hl_is_active() ? hl_mask_change(REAL(sigprocmask), how, set, old)
                          : REAL(sigprocmask)(how, set, old);
}

WRAP(int, pthread_sigmask, (int how, const sigset_t *set, sigset_t *old))
{
    return hl_is_active() ? hl_mask_change(REAL(pthread_sigmask), how, set, old)
                          : REAL(pthread_sigmask)(how, set, old);
}

WRAP(int, sigaltstack, (const stack_t *wanted, stack_t *old))
{
    if (!hl_self || (wanted && !hl_is_our_process()))
        return REAL(sigaltstack)(wanted, old);
    long result = hl_altstack_change(hl_self, wanted, old);
    if (result < 0)
        errno = (int)-result;
    return result < 0 ? -1 : 0;
}

/* The older interfaces reach sigaction inside libc, where no wrapper sees it. */
static sighandler_t set_disposition(int signal, sighandler_t disposition, unsigned flags,
                                    hl_signals mask)
{
    struct sigaction action = {.sa_handler = disposition, .sa_flags = (int)flags}, old;

    hl_store_signals(&action.sa_mask, mask);
    return wrapper_of_sigaction(signal, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

#define WRAP_SIGNAL(name, flags, mask)                                                             \
    WRAP(sighandler_t, name, (int signal, sighandler_t disposition))                               \
    {                                                                                              \
        if (!hl_is_active() || !is_valid(signal) || disposition == SIG_ERR)                        \
            return REAL(name)(signal, disposition);                                                \
        return set_disposition(signal, disposition, flags, mask);                                  \
    }

#define BSD_FLAGS ((interrupting & HL_SIGNAL(signal)) ? 0 : SA_RESTART)
#define SYSV_FLAGS (SA_RESETHAND | SA_NODEFER)

WRAP_SIGNAL(signal, BSD_FLAGS, HL_SIGNAL(signal))
WRAP_SIGNAL(ssignal, BSD_FLAGS, HL_SIGNAL(signal))
WRAP_SIGNAL(sysv_signal, SYSV_FLAGS, 0)
WRAP_SIGNAL(__sysv_signal, SYSV_FLAGS, 0)

WRAP(int, sigignore, (int signal))
{
    return set_disposition(signal, SIG_IGN, 0, 0) == SIG_ERR ? -1 : 0;
}

WRAP(sighandler_t, sigset, (int signal, sighandler_t disposition))
{
    struct sigaction action = {.sa_handler = disposition}, old;
    sigset_t set = {0}, mask;

    if (wrapper_of_sigaction(signal, disposition == SIG_HOLD ? NULL : &action, &old) != 0)
        return SIG_ERR;
    hl_store_signals(&set, HL_SIGNAL(signal));
    wrapper_of_sigprocmask(disposition == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, &set, &mask);
    return hl_signals_of(&mask) & HL_SIGNAL(signal) ? SIG_HOLD : old.sa_handler;
}

WRAP(int, siginterrupt, (int signal, int interrupts))
{
    struct sigaction action;

    if (wrapper_of_sigaction(signal, NULL, &action) != 0)
        return -1;
    interrupting =
        interrupts ? interrupting | HL_SIGNAL(signal) : interrupting & ~HL_SIGNAL(signal);
    action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
    return wrapper_of_sigaction(signal, &action, NULL);
}

/* A program built with -pg has libc install a handler for SIGPROF, past the wrappers. */
WRAP(void, __monstartup, (unsigned long low, unsigned long high))
{
    hl_start_if_needed();
    REAL(__monstartup)(low, high);
    if (hl_is_active())
        hl_actions_take_over();
}

/* A program that waits for signals gets all of its own and none of ours. */
#include "runtime/sampling/sources.h"
#include "wrap/wait.h"

WRAP(int, pause, (void))
{
    HL_RETURN_RESUMED(false, REAL(pause)(), REAL(pause)());
}

WRAP(int, sigsuspend, (const sigset_t *mask))
{
    HL_RETURN_RESUMED(false, HL_UNDER_MASK(mask, REAL(sigsuspend)(mask)),
                      HL_UNDER_MASK(mask, REAL(sigsuspend)(mask)));
}

/* SIGPROF goes to our handler, which blocks it for real if one is the program's: only then is there
 * something to wait for. */
static const sigset_t *without_open_sigprof(const sigset_t *set, sigset_t *copy)
{
    hl_signals wanted = set && hl_is_active() ? hl_signals_of(set) : 0;

    if (!(wanted & HL_SIGNAL(SIGPROF)) || hl_mask_signals(SIG_BLOCK, 0) & HL_SIGNAL(SIGPROF))
        return set;
    *copy = *set;
    hl_store_signals(copy, wanted & ~HL_SIGNAL(SIGPROF));
    return copy;
}

WRAP(int, sigtimedwait, (const sigset_t *set, siginfo_t *info, const struct timespec *timeout))
{
    struct hl_wait wait = hl_begin_wait(timeout);
    struct timespec left;
    siginfo_t received;
    sigset_t copy;

    for (const struct timespec *limit = timeout;; limit = hl_time_left(&wait, timeout, &left)) {
        int signal = REAL(sigtimedwait)(without_open_sigprof(set, &copy), &received, limit);
        if ((signal == SIGPROF && hl_is_sample(&received)) ||
            hl_must_resume(&wait, signal == -1 && errno == EINTR))
            continue;
        if (signal == SIGPROF && hl_is_active())
            hl_mask_adopt(0);
        if (signal > 0 && info)
            *info = received;
        return signal;
    }
}

WRAP(int, sigwaitinfo, (const sigset_t *set, siginfo_t *info))
{
    return wrapper_of_sigtimedwait(set, info, NULL);
}

WRAP(int, sigwait, (const sigset_t *set, int *signal))
{
    int program_errno = errno, received;

    do
        received = wrapper_of_sigtimedwait(set, NULL, NULL);
    while (received == -1 && errno == EINTR);
    int error = received == -1 ? errno : 0;
    if (!error)
        *signal = received;
    errno = program_errno;
    return error;
}

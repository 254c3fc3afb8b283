#include "runtime/signals/mask.h"

#include "runtime/signals/altstack.h"
#include "runtime/sys.h"

#include <errno.h>
#include <sys/prctl.h>

#define STAND_IN HL_SIGNAL(SIGSTKFLT)
#define KEPT_OPEN                                                                                  \
    (HL_SIGNAL(SIGPROF) | HL_SIGNAL(SIGSEGV) | HL_SIGNAL(SIGBUS) | HL_SIGNAL(SIGFPE) |             \
     HL_SIGNAL(SIGILL))
#define HIDEABLE (KEPT_OPEN | STAND_IN)

HL_THREAD_LOCAL volatile bool hl_waits_with_own_mask;

/* What the stand-in means while it is set. */
static HL_THREAD_LOCAL hl_signals hidden = STAND_IN;

static hl_signals hidden_in(hl_signals real)
{
    return real & STAND_IN ? hidden : 0;
}

static hl_signals shown_for(hl_signals real)
{
    return (real & ~STAND_IN) | hidden_in(real);
}

static hl_signals real_for(hl_signals shown)
{
    return (shown & ~HIDEABLE) | (shown & HIDEABLE ? STAND_IN : 0);
}

static hl_signals real_request(int how, hl_signals asked)
{
    if (how == SIG_BLOCK)
        return real_for(asked);
    /* There may be no room for a second handler on the program's alternate stack. */
    hl_signals guarded = hl_is_on_program_altstack() ? HL_SIGNAL(SIGPROF) : 0;
    if (how == SIG_SETMASK)
        return real_for(asked) | guarded;
    return (asked & ~STAND_IN & ~guarded) | (hidden & ~asked ? 0 : STAND_IN);
}

static hl_signals hidden_after(int how, hl_signals asked, hl_signals before)
{
    if (how == SIG_SETMASK)
        return asked & HIDEABLE;
    return how == SIG_BLOCK ? before | (asked & HIDEABLE) : before & ~asked;
}

int hl_mask_change(hl_mask_function *change, int how, const sigset_t *set, sigset_t *old)
{
    sigset_t request = {0}, previous = {0};
    hl_signals asked = set ? hl_signals_of(set) : 0;

    hl_store_signals(&request, real_request(how, asked));
    int result = change(how, set ? &request : NULL, &previous);
    if (result != 0)
        return result;
    hl_signals real = hl_signals_of(&previous),
               now_hidden = set ? hidden_after(how, asked, hidden_in(real)) : 0;
    if (old)
        hl_store_signals(
            old, shown_for(hl_is_on_program_altstack() ? real & ~HL_SIGNAL(SIGPROF) : real));
    if (now_hidden)
        hidden = now_hidden;
    return 0;
}

hl_signals hl_mask_for_handler(hl_signals mask)
{
    return mask & HL_SIGNAL(SIGPROF) ? (mask & ~HL_SIGNAL(SIGPROF)) | STAND_IN : mask;
}

/* Where the stand-in is set already, its meaning must outlast the handler. */
void hl_mask_enter_handler(hl_signals mask, const ucontext_t *context)
{
    hl_signals added = mask & (HL_SIGNAL(SIGPROF) | STAND_IN);

    if (added && !(hl_signals_of(&context->uc_sigmask) & STAND_IN))
        hidden = added;
}

hl_signals hl_mask_hidden(void)
{
    return hidden;
}

void hl_mask_adopt(hl_signals inherited)
{
    hl_signals real = hl_mask_signals(SIG_BLOCK, 0);

    if (inherited)
        hidden = inherited;
    if (!(real & KEPT_OPEN))
        return;
    hl_signals shown = shown_for(real);
    hidden = shown & HIDEABLE;
    hl_mask_signals(SIG_SETMASK, real_for(shown));
}

hl_signals hl_mask_reveal(void)
{
    hl_signals real = hl_mask_signals(SIG_BLOCK, 0);

    if (real & STAND_IN)
        hl_mask_signals(SIG_SETMASK, shown_for(real));
    return real;
}

bool hl_mask_defer(const siginfo_t *info, ucontext_t *context)
{
    hl_signals real = hl_signals_of(&context->uc_sigmask), signal = HL_SIGNAL(info->si_signo);

    if (!(hidden_in(real) & signal & KEPT_OPEN) || hl_waits_with_own_mask)
        return false;
    hl_store_signals(&context->uc_sigmask, real | signal);
    hl_mask_signals(SIG_BLOCK, signal);
    /* A sample that came due meanwhile would swallow it, as equal signals do not queue. */
    if (info->si_signo == SIGPROF && info->si_code == SI_TKILL)
        HL_SYS(rt_sigtimedwait, &signal, NULL, &(struct timespec){0}, sizeof signal);
    hl_resend_signal(info, info->si_code == SI_TKILL);
    return true;
}

void hl_resend_signal(const siginfo_t *info, bool to_thread)
{
    long tid = HL_SYS(gettid, 0);

    /* qemu-user, which knows no seccomp, takes a queued fault for one of its own and aborts.
     * The kernel lets a thread keep the sender's details only if it names itself as the target. */
    if (to_thread && info->si_code > 0 && HL_SYS(prctl, PR_GET_SECCOMP) == -EINVAL)
        HL_SYS(tgkill, HL_SYS(getpid, 0), tid, info->si_signo);
    else if (to_thread)
        HL_SYS(rt_tgsigqueueinfo, HL_SYS(getpid, 0), tid, info->si_signo, info);
    else
        HL_SYS(rt_sigqueueinfo, tid, info->si_signo, info);
}

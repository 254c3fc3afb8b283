/* The signal mask as the program sees it. Signal-safe.
 *
 * SIGPROF and the fault signals stay unblocked, whatever the program asks: else a thread that
 * blocks everything would give neither samples nor a crash report. That it asked is kept in the
 * real mask, in the bit of SIGSTKFLT, which Linux never sends. So the note is inherited, saved and
 * restored along with the mask, by handlers, siglongjmp and swapcontext too. */
#ifndef HL_RUNTIME_MASK_H
#define HL_RUNTIME_MASK_H

#include "runtime/os.h"

#include <ucontext.h>

typedef int hl_mask_function(int how, const sigset_t *set, sigset_t *old);

/* Stands in for sigprocmask or pthread_sigmask, which is CHANGE. */
int hl_mask_change(hl_mask_function *change, int how, const sigset_t *set, sigset_t *old);

/* The real mask for a handler whose own is MASK; and what to call as that handler is entered. */
hl_signals hl_mask_for_handler(hl_signals mask);
void hl_mask_enter_handler(hl_signals mask, const ucontext_t *context);

/* What a new thread must pass to hl_mask_adopt. */
hl_signals hl_mask_hidden(void);

/* Takes over the calling thread's mask. HIDDEN is its creator's hl_mask_hidden(), or 0. */
void hl_mask_adopt(hl_signals hidden);

/* Sets the mask that the program believes in, for a new program to inherit. Returns the real one.
 */
hl_signals hl_mask_reveal(void);

/* If the program believes the signal in INFO to be blocked, this blocks it in CONTEXT, sends it
 * again to wait its turn, and returns true. */
bool hl_mask_defer(const siginfo_t *info, ucontext_t *context);

/* True while the thread waits under a mask given to that call alone, as in sigsuspend. */
extern HL_THREAD_LOCAL volatile bool hl_waits_with_own_mask;

/* Sends INFO again, to the calling thread or to the process, as it came. */
void hl_resend_signal(const siginfo_t *info, bool to_thread);

#endif

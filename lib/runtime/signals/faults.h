/* Tells what is behind a crash signal. Signal-safe. */
#ifndef HL_RUNTIME_FAULTS_H
#define HL_RUNTIME_FAULTS_H

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

/* Whether the thread's own instruction caused the signal, rather than someone sending it. */
static inline bool hl_is_fault(const siginfo_t *info)
{
    return info->si_code > 0 && info->si_signo != SIGPROF;
}

/* Remembers a fault that goes to the program's handler, which may raise the signal again. */
void hl_note_fault(const siginfo_t *info, const ucontext_t *context);

/* INFO, or the fault that it repeats. */
siginfo_t hl_original_cause(const siginfo_t *info, const ucontext_t *context);

/* Whether the interrupted stack has no room left for a signal frame. */
bool hl_has_overflowed_stack(const ucontext_t *context);

/* Whether libc's abort raised the signal. Needs a roomy stack. */
bool hl_is_inside_abort(const ucontext_t *context);

#endif

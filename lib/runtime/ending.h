/* The end of a process: the profile is written once, by whichever thread gets there first, while
 * the others stand still, as they would have been gone by then. Signal-safe. */
#ifndef HL_RUNTIME_ENDING_H
#define HL_RUNTIME_ENDING_H

#include "format/profile.h"

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

/* Writes the profile and its text. Keeps errno. IS_IMMINENT says that the process ends or execs
 * with no more help from its other threads, which may then stay held. */
void hl_end(enum hl_ending ending, int status, bool is_imminent);

/* After hl_end, when the process lives on after all. Keeps errno. */
void hl_resume_after_end(void);

/* Reports a crash, if CAUSE is one, and writes the profile. The process dies of INFO once the
 * handler returns. Call it with every signal blocked, on a roomy stack. */
void hl_end_by_signal(const siginfo_t *info, siginfo_t cause, ucontext_t *context);

bool hl_has_ended(void);

/* Stops the other threads where they are. Only the ending thread calls it. */
void hl_hold_other_threads(void);
bool hl_is_hold_request(const siginfo_t *info);
void hl_wait_while_held(void);

/* For a forked child. */
void hl_forget_end(void);

#endif

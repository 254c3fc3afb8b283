/* The three handlers that are really installed; actions.h says which one when. */
#ifndef HL_RUNTIME_HANDLERS_H
#define HL_RUNTIME_HANDLERS_H

#include "runtime/signals/actions.h"

hl_handler hl_on_sigprof, hl_on_unhandled, hl_on_handled;

/* How often handlers have run on this thread. A wait that fails with EINTR while only ours ran is
 * resumed. */
struct hl_handler_runs {
    unsigned ours, programs;
};

extern HL_THREAD_LOCAL volatile struct hl_handler_runs hl_handler_runs;

/* Prints every thread's stack and refreshes the text, as the second dump signal does. Call it with
 * every asynchronous signal blocked, on a roomy stack. */
void hl_dump_stacks(const ucontext_t *context);

#endif

/* Looks at a thread that is asleep in the kernel, without waking it. Signal-safe; it takes a
 * descriptor for a moment. The caller is in the same process, or shares its memory and may trace
 * it. */
#ifndef HL_RUNTIME_BLOCKED_H
#define HL_RUNTIME_BLOCKED_H

#include "runtime/unwind/unwind.h"

enum hl_thread_look { HL_LOOK_BLOCKED, HL_LOOK_RUNNING, HL_LOOK_GONE, HL_LOOK_DENIED };

struct hl_blocked_call {
    long number; /* -1 outside a system call, as in a page fault */
    uint64_t arguments[6];
    uintptr_t sp, pc;
};

/* Fills in CALL and STACK if the thread is blocked, and stays so while its stack is walked.
 * STATES, unless NULL, is filled in as by hl_unwind_with_states. */
enum hl_thread_look hl_look_at_thread(int tid, struct hl_blocked_call *call, struct hl_stack *stack,
                                      struct hl_frame_state *states);

#endif

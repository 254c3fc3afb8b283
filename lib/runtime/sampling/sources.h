/* What sends a thread its SIGPROFs: a timer on its CPU clock, which rides the kernel's tick; or a
 * perf event, for higher rates and for other events. Signal-safe. SELF is the calling thread. */
#ifndef HL_RUNTIME_SOURCES_H
#define HL_RUNTIME_SOURCES_H

#include "runtime/threads.h"

/* Chooses by the settings, with a warning where it cannot follow them, and notes the choice in the
 * profile. */
void hl_sources_choose(void);

/* The kernel's tick. */
uint64_t hl_tick_ns(void);

void hl_sources_start(struct hl_thread *self);
void hl_sources_stop(struct hl_thread *self);

/* Call it now and then: it is the base from which a long system call is recognised. */
void hl_sources_note_system_time(struct hl_thread *self);

bool hl_is_sample(const siginfo_t *info);

struct hl_tick {
    uint64_t weight; /* to charge to the interrupted stack; may be 0 */
    uint64_t cpu_ns; /* that has passed on the thread's clock, if the signal tells */
};

struct hl_tick hl_read_tick(struct hl_thread *self, const siginfo_t *info,
                            const ucontext_t *context);

#endif

/* Takes samples. Signal-safe. SELF is the calling thread. */
#ifndef HL_RUNTIME_SAMPLER_H
#define HL_RUNTIME_SAMPLER_H

#include "runtime/sampling/sources.h"

/* Opens a profile, if this process is to be sampled, and samples the calling thread. */
void hl_sampling_start(void);

/* Whether there is a profile to write. */
bool hl_is_profiling(void);

void hl_sampling_begin_thread(struct hl_thread *self);
void hl_sampling_end_thread(struct hl_thread *self);

/* For the end of the process, and for when it lives on after all. */
void hl_sampling_stop(void);
void hl_sampling_resume(void);

/* INFO passed hl_is_sample. Needs a roomy stack. */
void hl_take_sample(const siginfo_t *info, const ucontext_t *context);

#endif

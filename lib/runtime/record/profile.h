/* This process's profile, and how its space is shared out. Signal-safe. */
#ifndef HL_RUNTIME_RECORD_PROFILE_H
#define HL_RUNTIME_RECORD_PROFILE_H

#include "runtime/record/stacks.h"
#include "runtime/record/timeline.h"

/* As the image passes each size, one kind of detail gets no new records. Totals stay right. */
enum {
    HL_LIMIT_TIMELINES = 8 << 20, /* timelines thin out in the space they have */
    HL_LIMIT_STACKS = 18 << 20,   /* new stacks keep only their innermost frame; no new regions */
    HL_LIMIT_PLACES = 22 << 20,   /* new places count as unknown */
    HL_PROFILE_CAPACITY = 32 << 20,
};

struct hl_profile {
    struct hl_image image;
    struct hl_process_record *process; /* NULL unless this process is sampled */
    atomic_bool has_samples;
};

extern struct hl_profile hl_profile;

/* Starts an empty profile, in memory. Returns false if there is none to be had. */
bool hl_profile_open(void);

/* Drops the profile that a forked child inherited, leaving the parent's file alone. */
void hl_profile_forget(void);

/* Counts SAMPLE for the thread and kind of TIMELINE. LAST may be NULL. */
void hl_profile_add(struct hl_timeline *timeline, const struct hl_stack *stack,
                    struct hl_last_stack *last, hl_ref region, const struct hl_sample *sample);

/* Brings elapsed time, CPU time and peak memory up to date. */
void hl_profile_update_usage(void);

/* Leaves out the CPU time from before the runtime started: an earlier program of this process,
 * which ended by exec, has it in its profile. */
void hl_profile_exclude_earlier_time(void);

/* Counters in records are shared between threads and with readers of the file. */
static inline void hl_count(uint64_t *counter, uint64_t amount)
{
    atomic_fetch_add_explicit((_Atomic uint64_t *)counter, amount, memory_order_relaxed);
}

static inline void hl_profile_set_flag(enum hl_process_flag flag)
{
    atomic_fetch_or((_Atomic uint32_t *)&hl_profile.process->flags, flag);
}

#endif

#include "runtime/sampling/sampler.h"

#include "runtime/errand.h"
#include "runtime/message.h"
#include "runtime/output/storage.h"
#include "runtime/process.h"
#include "runtime/record/thread_records.h"
#include "runtime/sampling/counters.h"
#include "runtime/sampling/pause.h"
#include "runtime/sampling/watcher.h"

#include <sched.h>

/* Timing every sample would be a good part of its cost. */
enum { SAMPLES_PER_TIMING = 16 };

static atomic_bool is_stopped;
static _Atomic uint64_t next_update_at;

static long is_first_of_run(void *unused)
{
    (void)unused;
    if (!hl_process.is_forked)
        hl_check_output_name();
    return !hl_process.is_descendant || !hl_plain_name_is_taken();
}

void hl_sampling_start(void)
{
    if (!hl_process.is_sampled)
        return;
    if (!hl_profile_open()) {
        hl_warn_about_output("not sampling: there is no memory for the profile");
        return;
    }
    is_stopped = false;
    next_update_at = 0;
    hl_storage_reset();
    hl_thread_records_reset();
    hl_pause_start();
    hl_sources_choose();
    /* Most children end without a sample, and need no file. */
    if (hl_process.settings.wall || (!hl_process.is_forked && hl_errand(is_first_of_run, NULL)))
        hl_storage_attach();
    if (hl_self)
        hl_sampling_begin_thread(hl_self);
    hl_watcher_start();
    hl_counters_start();
}

bool hl_is_profiling(void)
{
    return hl_process.is_sampled && hl_profile.process;
}

void hl_sampling_begin_thread(struct hl_thread *self)
{
    self->samples = 0;
    self->next_update_at = 0;
    hl_regions_reset(&self->regions);
    hl_begin_thread_record(self);
    self->is_sampled = true;
    hl_sources_start(self);
}

void hl_sampling_end_thread(struct hl_thread *self)
{
    hl_sources_stop(self);
    hl_regions_leave_all();
    self->is_sampled = false;
    hl_end_thread_record(self);
}

void hl_sampling_stop(void)
{
    is_stopped = true;
    hl_watcher_stop();
    if (hl_self)
        hl_sources_stop(hl_self);
}

void hl_sampling_resume(void)
{
    is_stopped = false;
    if (hl_self && hl_self->is_sampled)
        hl_sources_start(hl_self);
    hl_watcher_start();
}

/* So that a killed run is nearly as well described as a finished one. */
static void keep_up_to_date(struct hl_thread *self, uint64_t now)
{
    uint64_t interval_ns = now < HL_NS_PER_S ? now / 2 : HL_NS_PER_S / 2;

    self->next_update_at = now + interval_ns;
    hl_update_thread_record(self);
    hl_sources_note_system_time(self);
    if (now >= next_update_at) {
        next_update_at = now + interval_ns;
        hl_profile_update_usage();
    }
    hl_storage_save_if_due(now);
}

static void record(struct hl_thread *self, const ucontext_t *context,
                   const struct hl_sample *sample)
{
    if (self->samples++ == 0)
        hl_storage_attach();
    bool is_timed = self->samples % SAMPLES_PER_TIMING == SAMPLES_PER_TIMING / 2;
    uint64_t began_ns = is_timed ? hl_thread_cpu_ns(self->tid) : 0;
    hl_thread_record_of(self);
    hl_unwind(&self->unwinder, context, &self->stack);
    hl_profile_add(&self->timeline, &self->stack, &self->last_stack, self->regions.innermost,
                   sample);
    if (is_timed)
        hl_count(&hl_profile.process->own_ns,
                 (hl_thread_cpu_ns(self->tid) - began_ns) * SAMPLES_PER_TIMING);
}

void hl_take_sample(const siginfo_t *info, const ucontext_t *context)
{
    struct hl_thread *self = hl_self;

    if (!self || !self->is_sampled || is_stopped)
        return;
    uint64_t now = hl_now();
    struct hl_tick tick = hl_read_tick(self, info, context);
    if (hl_is_paused(now))
        hl_count(&hl_profile.process->paused_weight, tick.weight);
    else if (tick.weight)
        record(self, context, &(struct hl_sample){tick.weight, now, (unsigned)sched_getcpu()});
    hl_advance_thread_record(self, tick.cpu_ns);
    if (now >= self->next_update_at)
        keep_up_to_date(self, now);
}

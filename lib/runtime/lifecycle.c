#include "runtime/lifecycle.h"

#include "runtime/dump/dump.h"
#include "runtime/ending.h"
#include "runtime/message.h"
#include "runtime/output/command.h"
#include "runtime/output/files.h"
#include "runtime/output/storage.h"
#include "runtime/process.h"
#include "runtime/record/describe.h"
#include "runtime/sampling/sampler.h"
#include "runtime/signals/actions.h"
#include "runtime/signals/altstack.h"
#include "runtime/signals/mask.h"
#include "runtime/sys.h"

#include <pthread.h>

static pthread_key_t end_of_thread;

/* Asking for further rounds makes this the last destructor to run. */
static void end_thread(void *argument)
{
    struct hl_thread *self = argument;

    if (++self->end_rounds < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(end_of_thread, self);
        return;
    }
    if (self->is_sampled)
        hl_sampling_end_thread(self);
    hl_altstack_remove(self);
    hl_self = NULL;
    hl_thread_release(self);
}

void hl_begin_thread(struct hl_thread *self)
{
    self->tid = (int)HL_SYS(gettid, 0);
    self->end_rounds = 0;
    self->is_sampled = self->has_timer = false;
    self->perf_page = NULL;
    hl_unwinder_adopt(&self->unwinder, self->start.stack_size);
    hl_altstack_install(self);
    hl_self = self;
    pthread_setspecific(end_of_thread, self);
    hl_mask_adopt(self->start.hidden_mask);
    if (hl_is_profiling())
        hl_sampling_begin_thread(self);
    self->state = HL_SLOT_RUNNING;
}

struct hl_thread *hl_prepare_thread(struct hl_thread_start start)
{
    struct hl_thread *thread = hl_process.pid ? hl_thread_claim() : NULL;

    if (!thread)
        return NULL;
    thread->start = start;
    if (hl_is_profiling())
        hl_storage_attach();
    return thread;
}

void hl_adopt_thread(void)
{
    struct hl_thread *self = hl_self ? NULL : hl_prepare_thread((struct hl_thread_start){0});

    if (self)
        hl_begin_thread(self);
}

static void restart_in_child(void *unused)
{
    (void)unused;
    /* The parent's timers and perf pages are not inherited. */
    if (hl_self) {
        hl_self->tid = (int)HL_SYS(gettid, 0);
        hl_self->is_sampled = hl_self->has_timer = false;
        hl_self->perf_page = NULL;
    }
    hl_profile_forget();
    hl_process_after_fork();
    hl_threads_after_fork();
    hl_forget_end();
    hl_dump_after_fork();
    hl_sampling_start();
}

static void after_fork(void)
{
    if (hl_process.pid)
        hl_run_quietly(restart_in_child, NULL);
}

static void say_role(void)
{
    hl_verbose("pid %d, %s: %s", hl_process.pid, hl_process.executable,
               hl_process.is_launcher   ? "a launcher, so not sampled"
               : !hl_process.is_enabled ? "not in ENABLED_PROC"
               : hl_process.is_sampled
                   ? "sampling"
                   : "not sampling, as ENABLE_PROF is off; dumps and crash reports are on");
}

void hl_start(char **arguments, char **environment, const char *library)
{
    hl_remember_stderr();
    if (pthread_key_create(&end_of_thread, end_thread) != 0 ||
        !hl_process_learn(arguments, environment))
        return;
    hl_command_note_library(library);
    say_role();
    hl_unwind_start();
    hl_actions_take_over();
    hl_adopt_thread();
    pthread_atfork(NULL, NULL, after_fork);
    hl_sampling_start();
}

void hl_withdraw(void)
{
    if (hl_is_profiling())
        hl_warn(
            "pid %d: the profile ends here, as the program forbids system calls that hotline needs",
            hl_process.pid);
    hl_end(HL_ENDING_NONE, 0, false);
    hl_remove_mark();
    hl_actions_hand_back();
    hl_mask_reveal();
    if (hl_self)
        hl_altstack_remove(hl_self);
    pthread_setspecific(end_of_thread, NULL);
    hl_self = NULL;
    hl_process.is_sampled = false;
    hl_process.pid = 0;
}

static void change_rank(void *argument)
{
    const struct hl_job *job = argument;
    struct hl_names old_names;

    if (hl_profile.process)
        hl_storage_before_renaming(&old_names);
    hl_process_become_rank(job->rank, job->rank_count);
    hl_actions_take_over();
    if (!hl_profile.process) {
        hl_sampling_start();
    } else if (!hl_process.is_sampled) {
        hl_sampling_stop();
        hl_remove(old_names.profile);
    } else {
        hl_profile.process->rank = job->rank;
        hl_profile.process->rank_count = job->rank_count;
        hl_profile_set_flag(HL_PROCESS_MPI);
        hl_note_affinity(&hl_profile.image); /* MPI may bind the rank only now */
        hl_storage_rename(&old_names);
    }
    if (hl_is_profiling())
        hl_storage_attach();
}

void hl_become_rank(uint32_t rank, uint32_t rank_count)
{
    if (hl_is_our_process())
        hl_run_quietly(change_rank, &(struct hl_job){.rank = rank, .rank_count = rank_count});
}

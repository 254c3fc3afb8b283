#include "runtime/ending.h"

#include "runtime/dump/dump.h"
#include "runtime/output/results.h"
#include "runtime/process.h"
#include "runtime/sampling/sampler.h"
#include "runtime/signals/actions.h"
#include "runtime/signals/mask.h"
#include "runtime/sys.h"
#include "runtime/threads.h"

#define POLL_NS (20 * HL_NS_PER_MS)
#define WHILE_WRITING UINT64_MAX

/* Should an exit handler that runs after ours need another thread, it waits only this long. */
#define LAST_HOLD_NS HL_NS_PER_S

struct end {
    enum hl_ending ending;
    int status;
    bool is_imminent;
};

static _Atomic long ender; /* a thread's id */
static _Atomic uint64_t held_until;
static bool has_held;

bool hl_has_ended(void)
{
    return ender != 0;
}

bool hl_is_hold_request(const siginfo_t *info)
{
    return info->si_code == SI_QUEUE && info->si_ptr == &held_until;
}

void hl_wait_while_held(void)
{
    while (hl_now() < held_until && ender != HL_SYS(gettid, 0))
        hl_sleep_ns(POLL_NS);
}

void hl_hold_other_threads(void)
{
    siginfo_t request = {.si_signo = SIGPROF, .si_code = SI_QUEUE};

    request.si_ptr = (void *)&held_until;
    for (struct hl_thread *thread = NULL; !has_held && (thread = hl_next_thread(thread));)
        if (thread != hl_self)
            HL_SYS(rt_tgsigqueueinfo, hl_process.pid, thread->tid, SIGPROF, &request);
    has_held = true;
}

/* Returns false, once it is done, if another end came first. */
static bool take_lead(void)
{
    for (long self = HL_SYS(gettid, 0);;) {
        long nobody = 0;
        if (atomic_compare_exchange_strong(&ender, &nobody, self)) {
            held_until = WHILE_WRITING;
            return true;
        }
        while (!held_until && ender)
            HL_SYS(sched_yield, 0);
        hl_wait_while_held();
        if (ender)
            return false;
    }
}

static void conclude(const struct end *end)
{
    if (hl_is_profiling()) {
        if (end->is_imminent && hl_final_results_take_time())
            hl_hold_other_threads();
        hl_sampling_stop();
        hl_write_final_results(end->ending, end->status);
    }
    held_until = hl_now() + (end->is_imminent ? LAST_HOLD_NS : 0);
}

static void lead_and_conclude(void *end)
{
    if (take_lead())
        conclude(end);
}

void hl_end(enum hl_ending ending, int status, bool is_imminent)
{
    if (hl_is_our_process())
        hl_run_quietly(lead_and_conclude, &(struct end){ending, status, is_imminent});
}

void hl_resume_after_end(void)
{
    if (!hl_is_our_process() || ender != HL_SYS(gettid, 0))
        return;
    if (hl_is_profiling()) {
        hl_profile.process->ending = HL_ENDING_NONE;
        hl_sampling_resume();
    }
    hl_forget_end();
}

void hl_end_by_signal(const siginfo_t *info, siginfo_t cause, ucontext_t *context)
{
    int signal = info->si_signo;

    if (hl_is_our_process()) {
        bool leads = take_lead();
        if (hl_is_crash_signal(signal))
            hl_dump_crash(&cause, context);
        if (leads)
            conclude(&(struct end){HL_ENDING_SIGNAL, signal, true});
    }
    /* It arrives when the interrupted registers are back, so that a core dump shows the fault. */
    hl_action_abdicate(signal);
    hl_store_signals(&context->uc_sigmask, HL_ALL_SIGNALS & ~HL_SIGNAL(signal));
    hl_resend_signal(info, true);
}

void hl_forget_end(void)
{
    has_held = false;
    held_until = 0;
    ender = 0;
}

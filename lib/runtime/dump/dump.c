#include "runtime/dump/dump.h"

#include "base/buffer.h"
#include "runtime/dump/futex.h"
#include "runtime/dump/positions.h"
#include "runtime/dump/reply.h"
#include "runtime/dump/report.h"
#include "runtime/dump/roll_call.h"
#include "runtime/dump/saved.h"
#include "runtime/ending.h"
#include "runtime/output/command.h"
#include "runtime/process.h"
#include "runtime/record/profile.h"
#include "runtime/sys.h"

#include <string.h>

/* How long a look waits for a running thread. */
static const uint64_t short_patience_ns = 50 * HL_NS_PER_MS;
static const uint64_t long_patience_ns = 250 * HL_NS_PER_MS;

/* How long a thread waits for another to finish its dump. */
static const uint64_t longest_turn_ns = 30 * HL_NS_PER_S;

/* Dumps may take this long in a row, and from then on a fifth of the time: even under an endless
 * storm of signals the program gets on. */
static const uint64_t dump_allowance_ns = 3 * HL_NS_PER_S;
enum { TIME_PER_DUMP_TIME = 5 };

static atomic_int looking_tid;
static atomic_bool is_queued[HL_DUMP_STACKS + 1];
static uint64_t dumps_paid_until_ns;

static bool take_turn(uint64_t limit_ns)
{
    uint64_t deadline = hl_monotonic_ns() + limit_ns;
    int tid = (int)HL_SYS(gettid, 0);

    for (int other = 0; !atomic_compare_exchange_strong(&looking_tid, &other, tid); other = 0) {
        if (other == tid || hl_monotonic_ns() >= deadline)
            return false;
        hl_wait_while(&looking_tid, other, HL_NS_PER_S);
    }
    return true;
}

static void end_turn(void)
{
    hl_dismiss_roll_call();
    looking_tid = 0;
    hl_wake_all(&looking_tid);
}

/* A lone program without a profile gets no file unless it asks for stacks. */
static bool has_result_folder(void)
{
    return hl_process.is_sampled || hl_process.job.is_rank;
}

static void dump(enum hl_dump_detail detail, const ucontext_t *context)
{
    struct hl_snapshot snapshot;
    uint64_t patience_ns = detail == HL_DUMP_PCS ? short_patience_ns : long_patience_ns;
    bool leaves_file = detail == HL_DUMP_STACKS || has_result_folder();

    if (hl_snapshot_open(&snapshot) && hl_snapshot_look(&snapshot, context, patience_ns)) {
        hl_report_pcs(&snapshot);
        if (leaves_file)
            hl_save_first_look(&snapshot);
        if (detail == HL_DUMP_STACKS)
            hl_report_stacks(&snapshot);
        if (leaves_file)
            hl_follow_up(&snapshot);
    } else {
        hl_report_own_stack(context);
    }
    hl_snapshot_close(&snapshot);
}

static bool dump_if_affordable(enum hl_dump_detail detail, const ucontext_t *context)
{
    uint64_t start = hl_monotonic_ns();

    if (dumps_paid_until_ns > start + TIME_PER_DUMP_TIME * dump_allowance_ns)
        return false;
    dump(detail, context);
    /* One slow dump is no storm. */
    uint64_t cost = hl_monotonic_ns() - start;
    dumps_paid_until_ns = dumps_paid_until_ns > start ? dumps_paid_until_ns : start;
    dumps_paid_until_ns += TIME_PER_DUMP_TIME * (cost < HL_NS_PER_S / 2 ? cost : HL_NS_PER_S / 2);
    return true;
}

bool hl_dump_print(enum hl_dump_detail detail, const ucontext_t *context)
{
    if (atomic_exchange(&is_queued[detail], true))
        return false;
    hl_stop_own_clock();
    bool has_turn = take_turn(longest_turn_ns);
    is_queued[detail] = false;
    bool has_dumped = has_turn && dump_if_affordable(detail, context);
    if (has_turn)
        end_turn();
    hl_resume_own_clock();
    return has_dumped;
}

void hl_dump_forward(int signal)
{
    char number[16], pid[16];

    if (!strstr(hl_process.executable, "/mpiexec.hydra"))
        return;
    hl_print_to(number, sizeof number, "%d", signal);
    hl_print_to(pid, sizeof pid, "%d", hl_process.pid);
    hl_run_command(&(struct hl_command){
        .arguments = (const char *[]){"hotline", "dump", "--forward", number, pid, NULL},
        .time_limit_ns = longest_turn_ns});
}

/* The command asks again, so a request that finds a look under way is dropped. */
static void send_snapshot(uint32_t token, const ucontext_t *context)
{
    struct hl_snapshot snapshot;

    if (!take_turn(0))
        return;
    if (hl_snapshot_open(&snapshot) && hl_snapshot_look(&snapshot, context, short_patience_ns))
        hl_reply(token, &snapshot.image);
    hl_snapshot_close(&snapshot);
    end_turn();
}

static void send_profile(uint32_t token)
{
    if (hl_profile.process)
        hl_profile_update_usage();
    hl_reply(token, hl_profile.process ? &hl_profile.image : NULL);
}

static void look_again(const ucontext_t *context)
{
    if (!take_turn(longest_turn_ns))
        return;
    hl_take_next_look(context, short_patience_ns);
    end_turn();
}

bool hl_dump_answer(const siginfo_t *info, const ucontext_t *context)
{
    uint64_t request;

    memcpy(&request, &info->si_value, sizeof request);
    if ((info->si_code != SI_QUEUE && info->si_code != SI_TIMER) || !hl_is_request(request))
        return false;
    hl_stop_own_clock();
    switch (hl_request_kind(request)) {
    case HL_REQUEST_SNAPSHOT:
        send_snapshot((uint32_t)request, context);
        break;
    case HL_REQUEST_PROFILE:
        send_profile((uint32_t)request);
        break;
    case HL_REQUEST_ROLL_CALL:
        hl_answer_roll_call((uint32_t)request, context);
        break;
    case HL_REQUEST_NEXT_LOOK:
        look_again(context);
        break;
    }
    hl_resume_own_clock();
    return true;
}

/* The turn is kept: nothing is to follow this report. */
void hl_dump_crash(const siginfo_t *cause, const ucontext_t *context)
{
    struct hl_snapshot snapshot;

    hl_report_fault(cause, context);
    if (!take_turn(longest_turn_ns) || !hl_snapshot_open(&snapshot) ||
        !hl_snapshot_look(&snapshot, context, long_patience_ns)) {
        hl_report_own_stack(context);
        return;
    }
    hl_position_of(&snapshot, snapshot.self)->flags |= HL_POSITION_CRASHED;
    hl_hold_other_threads();
    if (has_result_folder())
        hl_save_stacks(&snapshot);
    hl_report_stacks(&snapshot);
    hl_snapshot_close(&snapshot);
}

void hl_dump_after_fork(void)
{
    looking_tid = 0;
    is_queued[HL_DUMP_PCS] = is_queued[HL_DUMP_STACKS] = false;
    hl_roll_call_after_fork();
    hl_saved_stacks_after_fork();
}

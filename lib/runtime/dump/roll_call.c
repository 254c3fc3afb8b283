#include "runtime/dump/roll_call.h"

#include "runtime/dump/futex.h"
#include "runtime/dump/positions.h"
#include "runtime/process.h"
#include "runtime/sys.h"

#include <limits.h>
#include <string.h>

/* With more threads than this yet to answer, those that have answered keep off the cores. */
enum { CROWD = 8 };

/* SIGPROF does not queue, so a call is lost if a sample is pending. */
static const uint64_t call_again_ns = 10 * HL_NS_PER_MS;
static const uint64_t longest_pause_ns = HL_NS_PER_S;

static _Atomic(struct hl_snapshot *) open_snapshot;
static atomic_int missing;  /* called, and yet to answer */
static atomic_int visitors; /* threads that may be using the snapshot */
static atomic_int is_crowded;

static bool is_missing(const struct hl_member *member)
{
    return member->is_called && !member->position;
}

/* Returns how many of the missing could be signalled. */
static int call_missing(const struct hl_snapshot *snapshot)
{
    siginfo_t info = {.si_signo = SIGPROF, .si_code = SI_QUEUE};
    int called = 0;

    for (uint32_t i = 0; i < snapshot->member_count; i++) {
        uint64_t request = hl_make_request(HL_REQUEST_ROLL_CALL, i);
        memcpy(&info.si_value, &request, sizeof request);
        if (is_missing(&snapshot->members[i]))
            called += HL_SYS(rt_tgsigqueueinfo, hl_process.pid, snapshot->members[i].tid, SIGPROF,
                             &info) == 0;
    }
    return called;
}

static void await_answers(const struct hl_snapshot *snapshot, uint64_t patience_ns)
{
    uint64_t deadline = 0;
    int fewest = INT_MAX;

    while (call_missing(snapshot)) {
        int left = missing;
        if (left < fewest)
            deadline = hl_monotonic_ns() + patience_ns;
        else if (hl_monotonic_ns() >= deadline)
            return;
        fewest = left;
        if (left)
            hl_wait_while(&missing, left, call_again_ns);
    }
}

static bool await_visitors(void)
{
    uint64_t deadline = hl_monotonic_ns() + longest_pause_ns;

    while (visitors && hl_monotonic_ns() < deadline)
        hl_sleep_ns(HL_NS_PER_MS / 20);
    return !visitors;
}

void hl_call_roll(struct hl_snapshot *snapshot, uint64_t patience_ns)
{
    int called = 0;

    HL_EACH_MEMBER(member, snapshot)
        called += is_missing(member);
    if (!called)
        return;
    missing = called;
    is_crowded = called > CROWD;
    open_snapshot = snapshot;
    await_answers(snapshot, patience_ns);
    open_snapshot = NULL;
    snapshot->is_abandoned |= !await_visitors();
}

void hl_dismiss_roll_call(void)
{
    if (atomic_exchange(&is_crowded, false))
        hl_wake_all(&is_crowded);
}

void hl_answer_roll_call(uint32_t token, const ucontext_t *context)
{
    visitors++;
    struct hl_snapshot *snapshot = open_snapshot;
    struct hl_member *member =
        snapshot && token < snapshot->member_count ? &snapshot->members[token] : NULL;

    if (member && member->tid == HL_SYS(gettid, 0) && is_missing(member)) {
        hl_note_own_position(snapshot, member, context);
        missing--;
    }
    visitors--;
    if (missing <= 0)
        hl_wake_all(&missing);
    if (member && is_crowded)
        hl_wait_while(&is_crowded, true, longest_pause_ns);
}

void hl_roll_call_after_fork(void)
{
    open_snapshot = NULL;
    visitors = 0;
    is_crowded = false;
}

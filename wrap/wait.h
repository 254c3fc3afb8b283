/* The kernel never restarts sleeps and polls after a handler. Their wrappers do, with the time that
 * is left, when only our handlers have run. */
#ifndef HL_WRAP_WAIT_H
#define HL_WRAP_WAIT_H

#include "runtime/signals/handlers.h"
#include "runtime/signals/mask.h"
#include "wrap/wrap.h"

#include <errno.h>

struct hl_wait {
    struct hl_handler_runs runs;
    int program_errno;
    uint64_t started_ns;
};

/* IS_TIMED: the time that is left will be needed. A poll with no wait then reads no clock. */
static inline struct hl_wait hl_begin_wait(bool is_timed)
{
    return (struct hl_wait){
        {hl_handler_runs.ours, hl_handler_runs.programs}, errno, is_timed ? hl_monotonic_ns() : 0};
}

static inline bool hl_must_resume(struct hl_wait *wait, bool was_interrupted)
{
    if (!was_interrupted || hl_handler_runs.ours == wait->runs.ours ||
        hl_handler_runs.programs != wait->runs.programs)
        return false;
    wait->runs.ours = hl_handler_runs.ours;
    errno = wait->program_errno;
    return true;
}

/* What is left of TIMEOUT, which may be NULL for "for ever", stored in LEFT. */
static inline const struct timespec *
hl_time_left(const struct hl_wait *wait, const struct timespec *timeout, struct timespec *left)
{
    if (!timeout || timeout->tv_sec > INT32_MAX)
        return timeout;
    uint64_t passed = hl_monotonic_ns() - wait->started_ns, whole = hl_timespec_ns(*timeout);
    *left = hl_timespec_of(whole > passed ? whole - passed : 0);
    return left;
}

static inline int hl_milliseconds_left(const struct hl_wait *wait, int timeout_ms)
{
    if (timeout_ms <= 0)
        return timeout_ms;
    uint64_t passed_ms = (hl_monotonic_ns() - wait->started_ns) / HL_NS_PER_MS;
    return (uint64_t)timeout_ms > passed_ms ? timeout_ms - (int)passed_ms : 0;
}

/* Returns the result of FIRST, a call that fails with -1; or of AGAIN, which may use `wait`. */
#define HL_RETURN_RESUMED(is_timed, first, again)                                                  \
    struct hl_wait wait = hl_begin_wait(is_timed);                                                 \
    int result = first;                                                                            \
    while (hl_must_resume(&wait, result == -1 && errno == EINTR))                                  \
        result = again;                                                                            \
    return result

/* CALL waits under MASK, unless that is NULL. */
#define HL_UNDER_MASK(mask, call)                                                                  \
    ({                                                                                             \
        hl_waits_with_own_mask = (mask) != NULL;                                                   \
        int outcome = call;                                                                        \
        hl_waits_with_own_mask = false;                                                            \
        outcome;                                                                                   \
    })

#endif

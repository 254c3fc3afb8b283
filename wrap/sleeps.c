#include "wrap/wait.h"

#include <semaphore.h>

WRAP(int, clock_nanosleep,
     (clockid_t clock, int flags, const struct timespec *time, struct timespec *remaining))
{
    struct hl_wait wait = hl_begin_wait(false);
    struct timespec left = {0};
    int error = REAL(clock_nanosleep)(clock, flags, time, &left);

    while (hl_must_resume(&wait, error == EINTR))
        error = REAL(clock_nanosleep)(clock, flags, flags & TIMER_ABSTIME ? time : &left, &left);
    if (error == EINTR && remaining && !(flags & TIMER_ABSTIME))
        *remaining = left;
    return error;
}

static inline __attribute__((always_inline)) int
resumed_sleep(int (*sleep)(const struct timespec *, struct timespec *), const struct timespec *time,
              struct timespec *remaining)
{
    struct hl_wait wait = hl_begin_wait(false);
    struct timespec left = {.tv_sec = -1};
    int result = sleep(time, &left);

    /* thrd_sleep leaves errno alone, but like nanosleep it stores the rest only if interrupted. */
    while (hl_must_resume(&wait, result == -1 && left.tv_sec >= 0))
        result = sleep(&left, &left);
    if (result == -1 && left.tv_sec >= 0 && remaining)
        *remaining = left;
    return result;
}

WRAP(int, nanosleep, (const struct timespec *time, struct timespec *remaining))
{
    return resumed_sleep(REAL(nanosleep), time, remaining);
}

WRAP(int, thrd_sleep, (const struct timespec *time, struct timespec *remaining))
{
    return resumed_sleep(REAL(thrd_sleep), time, remaining);
}

WRAP(int, usleep, (unsigned microseconds))
{
    struct timespec whole = hl_timespec_of(microseconds * UINT64_C(1000)), left;

    HL_RETURN_RESUMED(true, REAL(usleep)(microseconds),
                      REAL(nanosleep)(hl_time_left(&wait, &whole, &left), NULL));
}

/* It rounds what is left down, so only errno tells an interrupted last second from the end. */
WRAP(unsigned, sleep, (unsigned seconds))
{
    struct hl_wait wait = hl_begin_wait(true);
    struct timespec whole = {.tv_sec = seconds}, left = whole;

    errno = 0;
    unsigned unslept = REAL(sleep)(seconds);
    if (hl_must_resume(&wait, errno == EINTR))
        return wrapper_of_nanosleep(hl_time_left(&wait, &whole, &left), &left)
                   ? (unsigned)left.tv_sec
                   : 0;
    if (errno == 0)
        errno = wait.program_errno;
    return unslept;
}

WRAP(int, sem_timedwait, (sem_t * semaphore, const struct timespec *deadline))
{
    HL_RETURN_RESUMED(false, REAL(sem_timedwait)(semaphore, deadline),
                      REAL(sem_timedwait)(semaphore, deadline));
}

#if __GLIBC_PREREQ(2, 30)
WRAP(int, sem_clockwait, (sem_t * semaphore, clockid_t clock, const struct timespec *deadline))
{
    HL_RETURN_RESUMED(false, REAL(sem_clockwait)(semaphore, clock, deadline),
                      REAL(sem_clockwait)(semaphore, clock, deadline));
}
#endif

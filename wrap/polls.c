#include "wrap/wait.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

WRAP(int, poll, (struct pollfd * files, nfds_t count, int timeout_ms))
{
    HL_RETURN_RESUMED(timeout_ms > 0, REAL(poll)(files, count, timeout_ms),
                      REAL(poll)(files, count, hl_milliseconds_left(&wait, timeout_ms)));
}

/* What poll becomes under _FORTIFY_SOURCE. */
WRAP(int, __poll_chk, (struct pollfd * files, nfds_t count, int timeout_ms, size_t size))
{
    HL_RETURN_RESUMED(timeout_ms > 0, REAL(__poll_chk)(files, count, timeout_ms, size),
                      REAL(poll)(files, count, hl_milliseconds_left(&wait, timeout_ms)));
}

WRAP(int, ppoll,
     (struct pollfd * files, nfds_t count, const struct timespec *timeout, const sigset_t *mask))
{
    struct timespec left;

    HL_RETURN_RESUMED(
        timeout, HL_UNDER_MASK(mask, REAL(ppoll)(files, count, timeout, mask)),
        HL_UNDER_MASK(mask, REAL(ppoll)(files, count, hl_time_left(&wait, timeout, &left), mask)));
}

/* Linux leaves the sets alone when interrupted, and the time that is left in TIMEOUT. */
WRAP(int, select, (int count, fd_set *in, fd_set *out, fd_set *urgent, struct timeval *timeout))
{
    HL_RETURN_RESUMED(false, REAL(select)(count, in, out, urgent, timeout),
                      REAL(select)(count, in, out, urgent, timeout));
}

WRAP(int, pselect,
     (int count, fd_set *in, fd_set *out, fd_set *urgent, const struct timespec *timeout,
      const sigset_t *mask))
{
    struct timespec left;

    HL_RETURN_RESUMED(
        timeout, HL_UNDER_MASK(mask, REAL(pselect)(count, in, out, urgent, timeout, mask)),
        HL_UNDER_MASK(mask, REAL(pselect)(count, in, out, urgent,
                                          hl_time_left(&wait, timeout, &left), mask)));
}

WRAP(int, epoll_wait, (int fd, struct epoll_event *events, int count, int timeout_ms))
{
    HL_RETURN_RESUMED(timeout_ms > 0, REAL(epoll_wait)(fd, events, count, timeout_ms),
                      REAL(epoll_wait)(fd, events, count, hl_milliseconds_left(&wait, timeout_ms)));
}

WRAP(int, epoll_pwait,
     (int fd, struct epoll_event *events, int count, int timeout_ms, const sigset_t *mask))
{
    HL_RETURN_RESUMED(
        timeout_ms > 0, HL_UNDER_MASK(mask, REAL(epoll_pwait)(fd, events, count, timeout_ms, mask)),
        HL_UNDER_MASK(mask, REAL(epoll_pwait)(fd, events, count,
                                              hl_milliseconds_left(&wait, timeout_ms), mask)));
}

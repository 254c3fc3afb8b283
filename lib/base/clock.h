#ifndef HL_BASE_CLOCK_H
#define HL_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define HL_NS_PER_US UINT64_C(1000)
#define HL_NS_PER_MS UINT64_C(1000000)
#define HL_NS_PER_S UINT64_C(1000000000)

static inline uint64_t hl_timespec_ns(struct timespec time)
{
    return (uint64_t)time.tv_sec * HL_NS_PER_S + (uint64_t)time.tv_nsec;
}

static inline struct timespec hl_timespec_of(uint64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / HL_NS_PER_S),
                             (long)(nanoseconds % HL_NS_PER_S)};
}

static inline uint64_t hl_clock_ns(clockid_t clock)
{
    struct timespec now = {0};

    clock_gettime(clock, &now);
    return hl_timespec_ns(now);
}

static inline uint64_t hl_monotonic_ns(void)
{
    return hl_clock_ns(CLOCK_MONOTONIC);
}

#endif

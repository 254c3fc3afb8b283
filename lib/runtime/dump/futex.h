/* Waits between threads, without spinning. Signal-safe. */
#ifndef HL_RUNTIME_FUTEX_H
#define HL_RUNTIME_FUTEX_H

#include "runtime/os.h"
#include "runtime/sys.h"

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>

/* May return early. */
static inline void hl_wait_while(atomic_int *word, int value, uint64_t limit_ns)
{
    struct timespec limit = hl_timespec_of(limit_ns);

    HL_SYS(futex, word, FUTEX_WAIT_PRIVATE, value, &limit);
}

static inline void hl_wake_all(atomic_int *word)
{
    HL_SYS(futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

#endif

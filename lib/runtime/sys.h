/* Raw system calls. They return -errno, and bypass errno, cancellation and other people's wrappers.
 */
#ifndef HL_RUNTIME_SYS_H
#define HL_RUNTIME_SYS_H

#include "runtime/arch/arch.h"

#include <sys/syscall.h>

/* Newer than glibc 2.28, and the same number on every CPU. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif

/* HL_SYS(write, fd, bytes, size). A call without arguments takes a 0. */
#define HL_SYS(name, ...) HL_SYS_PADDED(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define HL_SYS_PADDED(number, a, b, c, d, e, f, ...)                                               \
    hl_arch_syscall(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

#endif

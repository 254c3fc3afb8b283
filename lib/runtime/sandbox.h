/* A program may forbid itself system calls, on pain of death. */
#ifndef HL_RUNTIME_SANDBOX_H
#define HL_RUNTIME_SANDBOX_H

#include <linux/filter.h>
#include <stdbool.h>

/* Whether the seccomp FILTER kills or traps a call that the runtime makes, or may do so. */
bool hl_filter_is_lethal(const struct sock_fprog *filter);

#endif

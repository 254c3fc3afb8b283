/* The little of an operating system that the runtime needs. Signal-safe; errno is left alone. */
#ifndef HL_RUNTIME_OS_H
#define HL_RUNTIME_OS_H

#include "base/clock.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Thread-local data that a handler may use: no loader call stands behind it. */
#define HL_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* The unwinder leaves the frames of such functions out of stacks. */
#define HL_WRAPPER_CODE __attribute__((section("hotline_wrappers")))

/* A set of signals as the kernel holds it. */
typedef uint64_t hl_signals;

#define HL_SIGNAL(number) ((hl_signals)1 << ((number) - 1))
#define HL_ALL_SIGNALS (~(hl_signals)0)

hl_signals hl_signals_of(const sigset_t *set);
void hl_store_signals(sigset_t *set, hl_signals signals);

/* Changes the calling thread's real mask, as sigprocmask does. Returns the mask it had. */
hl_signals hl_mask_signals(int how, hl_signals signals);

/* Zeroed private memory, or NULL. */
void *hl_map_memory(size_t size);
void hl_unmap_memory(void *memory, size_t size);

/* The CPU time of a thread of this process; 0 if it is gone. */
uint64_t hl_thread_cpu_ns(int tid);

void hl_sleep_ns(uint64_t nanoseconds);

/* These take a descriptor for a moment: once the program runs, call them inside an errand. */

/* Reads at most SIZE - 1 bytes and adds a NUL. Returns their count, or -errno. */
long hl_read_start_of(const char *path, void *bytes, size_t size);

/* Returns 0 or -errno. */
long hl_write_fully(long fd, const void *bytes, size_t size);

/* Closes the caller's descriptors from FIRST up. */
void hl_close_from(unsigned first);

#endif

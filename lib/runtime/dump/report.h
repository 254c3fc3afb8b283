/* Prints snapshots on stderr, each line tagged with rank and thread. Signal-safe, on the terms of
 * dump.h. */
#ifndef HL_RUNTIME_REPORT_H
#define HL_RUNTIME_REPORT_H

#include "runtime/dump/snapshot.h"

#include <signal.h>

/* A line for each thread. */
void hl_report_pcs(const struct hl_snapshot *snapshot);

/* Each thread's stack: with names if the hotline command can be run, or else as addresses. */
void hl_report_stacks(const struct hl_snapshot *snapshot);

/* What kills the calling thread, and where it is. Needs no memory. */
void hl_report_fault(const siginfo_t *cause, const ucontext_t *context);

/* The calling thread's stack as addresses, for when no snapshot can be had. */
void hl_report_own_stack(const ucontext_t *context);

#endif

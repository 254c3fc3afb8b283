#ifndef HL_RUNTIME_DUMP_FAULTS_H
#define HL_RUNTIME_DUMP_FAULTS_H

#include "base/buffer.h"

#include <signal.h>
#include <ucontext.h>

/* Appends the signal, its cause and the faulting address to WORDS. Signal-safe. */
void hl_describe_fault(const siginfo_t *cause, const ucontext_t *context, struct hl_buffer *words);

#endif

/* Says where the threads of this process are: on a dump signal, on request, and in a crash.
 *
 * Everything here is signal-safe. Call it with every asynchronous signal blocked, on a stack with
 * 128 KB to spare; CONTEXT is where the calling thread was interrupted. */
#ifndef HL_RUNTIME_DUMP_H
#define HL_RUNTIME_DUMP_H

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

enum hl_dump_detail { HL_DUMP_PCS, HL_DUMP_STACKS };

/* Prints a dump on stderr and leaves the stacks beside the profile. Returns false if the call was
 * folded into another dump, as happens in a storm of signals. */
bool hl_dump_print(enum hl_dump_detail detail, const ucontext_t *context);

/* For a dump signal that a launcher has no handler for. MPICH's passes on only SIGUSR1, so there
 * this sends SIGNAL to its ranks on this node. */
void hl_dump_forward(int signal);

/* Serves a SIGPROF that carries a request of format/position.h, as SI_QUEUE or SI_TIMER. Returns
 * false for any other signal. */
bool hl_dump_answer(const siginfo_t *info, const ucontext_t *context);

/* Reports that the process is about to die. CAUSE is the original fault. */
void hl_dump_crash(const siginfo_t *cause, const ucontext_t *context);

/* Call in the child of a fork. */
void hl_dump_after_fork(void);

#endif

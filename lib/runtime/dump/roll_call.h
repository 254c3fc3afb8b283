/* Has running threads note their own positions. Signal-safe, on the terms of dump.h. */
#ifndef HL_RUNTIME_ROLL_CALL_H
#define HL_RUNTIME_ROLL_CALL_H

#include "runtime/dump/snapshot.h"

/* Signals the members that are marked as called, and waits for them. It gives up when none has
 * answered for PATIENCE_NS; answers that come later are ignored. */
void hl_call_roll(struct hl_snapshot *snapshot, uint64_t patience_ns);

/* When many threads are called, each waits after answering, or the rest would not get a core in
 * time. This lets them go on; unless it is called, they do so after a second. */
void hl_dismiss_roll_call(void);

/* For a HL_REQUEST_ROLL_CALL with this TOKEN. */
void hl_answer_roll_call(uint32_t token, const ucontext_t *context);

void hl_roll_call_after_fork(void);

#endif

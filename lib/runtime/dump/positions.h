/* Notes where one thread is. Signal-safe; needs 48 KB of stack. */
#ifndef HL_RUNTIME_POSITIONS_H
#define HL_RUNTIME_POSITIONS_H

#include "runtime/dump/snapshot.h"

/* For the calling thread, which was interrupted at CONTEXT. */
void hl_note_own_position(struct hl_snapshot *snapshot, struct hl_member *member,
                          const ucontext_t *context);

/* For another thread, without waking it. Returns false if only a signal can tell where it is.
 * Call it inside an errand. */
bool hl_note_blocked_position(struct hl_snapshot *snapshot, struct hl_member *member);

/* For a thread that did not answer. It has a stack only if a handler of ours was holding it up. */
void hl_note_silence(struct hl_snapshot *snapshot, struct hl_member *member);

/* Bracket all work for snapshots with these, so that it does not count as the thread's own. */
void hl_stop_own_clock(void);
void hl_resume_own_clock(void);

#endif

/* The stacks that a dump leaves beside the profile, for `hotline where FOLDER`. One look cannot
 * tell a hang from progress, so a timer adds more while the program runs on. Signal-safe, on the
 * terms of dump.h; one thread at a time. */
#ifndef HL_RUNTIME_SAVED_H
#define HL_RUNTIME_SAVED_H

#include "runtime/dump/snapshot.h"

void hl_save_stacks(const struct hl_snapshot *snapshot);

/* Saves SNAPSHOT, noting whether more looks will follow. The second then takes it over. */
void hl_save_first_look(struct hl_snapshot *snapshot);
void hl_follow_up(struct hl_snapshot *snapshot);

/* For a HL_REQUEST_NEXT_LOOK. */
void hl_take_next_look(const ucontext_t *context, uint64_t patience_ns);

void hl_saved_stacks_after_fork(void);

#endif

/* Takes looks at every thread of this process, into an image of format/position.h.
 * Signal-safe, on the terms of dump.h. Only one snapshot may be taking a look at a time. */
#ifndef HL_RUNTIME_SNAPSHOT_H
#define HL_RUNTIME_SNAPSHOT_H

#include "format/position.h"
#include "runtime/record/image.h"

#include <ucontext.h>

/* A thread, in the latest look. */
struct hl_member {
    int tid;
    hl_ref thread;
    const struct hl_thread *known; /* NULL if the runtime does not know it */
    bool is_called;                /* it was running, so it has to note its position itself */
    _Atomic hl_ref position;       /* 0 until it is known */
};

struct hl_snapshot {
    struct hl_image image;
    uint16_t look_count;
    uint64_t look_unix_ns;
    struct hl_member *members; /* in order of creation */
    size_t member_count, member_capacity;
    struct hl_member *self; /* the thread that took the look */
    bool is_abandoned;      /* a thread is stuck while writing to it, so its memory must stay */
};

#define HL_EACH_MEMBER(member, snapshot)                                                           \
    for (struct hl_member *member = (snapshot)->members;                                           \
         member < (snapshot)->members + (snapshot)->member_count; member++)

/* Returns false if memory is short. */
bool hl_snapshot_open(struct hl_snapshot *snapshot);

/* Does nothing to a snapshot that is zeroed or closed. */
void hl_snapshot_close(struct hl_snapshot *snapshot);

/* Adds a position for each thread. Those in system calls are left undisturbed. Running ones count
 * as silent once none has answered for PATIENCE_NS. Returns false if memory is short. */
bool hl_snapshot_look(struct hl_snapshot *snapshot, const ucontext_t *context,
                      uint64_t patience_ns);

/* NULL if MEMBER ended during the look, or the image is full. */
static inline struct hl_position_record *hl_position_of(const struct hl_snapshot *snapshot,
                                                        const struct hl_member *member)
{
    return member->position ? hl_image_at(&snapshot->image, member->position) : NULL;
}

#endif

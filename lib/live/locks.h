/* Who waits for whom among the threads of a process, from what glibc notes in its locks. */
#ifndef HL_LIVE_LOCKS_H
#define HL_LIVE_LOCKS_H

#include "live/scene.h"

enum hl_wait_kind { HL_WAIT_UNKNOWN, HL_WAIT_MUTEX, HL_WAIT_RWLOCK, HL_WAIT_JOIN };

struct hl_wait {
    enum hl_wait_kind kind;
    uint32_t holder_tid;
    const struct hl_track *holder; /* nullptr if that thread is gone, or in another process */
};

/* What TRACK has been waiting for all along. */
struct hl_wait hl_wait_of(const struct hl_scene *scene, const struct hl_track *track);

/* "waits for a mutex that thread 2 holds", to be freed; nullptr if that is not known. */
char *hl_describe_wait(const struct hl_scene *scene, const struct hl_track *track);

/* A thread that can never go on: it waits for itself, by way of others or not, or for a lock that a
 * thread took to its grave. nullptr if there is none. */
const struct hl_track *hl_find_deadlock(const struct hl_scene *scene);

#endif

/* Threads, of any rank, that are doing the same thing in the same place. */
#ifndef HL_LIVE_GROUPS_H
#define HL_LIVE_GROUPS_H

#include "live/verdict.h"

struct hl_group {
    HL_VECTOR(const struct hl_track *) tracks; /* in the scene's order */
    bool suspect, awaits_lock;
};

typedef HL_VECTOR(struct hl_group) hl_groups;

/* The most telling come first. Idle threads are left out. */
hl_groups hl_groups_in(const struct hl_scene *scene, const struct hl_verdict *verdict);
void hl_groups_free(hl_groups *groups);

/* "ranks 0-1,3", "rank 2 threads 1-7", "thread 0". */
struct hl_phrase hl_name_group(const struct hl_scene *scene, const struct hl_group *group);

#endif

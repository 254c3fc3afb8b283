/* A job as some snapshots show it: each thread followed from look to look, and ranks made of
 * their threads. */
#ifndef HL_LIVE_SCENE_H
#define HL_LIVE_SCENE_H

#include "base/vector.h"
#include "live/motion.h"

/* One thread. */
struct hl_track {
    const struct hl_process *process;
    const struct hl_thread *thread;
    struct hl_range looks;         /* those that it answered, in order of time */
    const struct hl_look *typical; /* one at its most usual line; nullptr if it never answered */
    enum hl_motion motion;
    bool crashed;
};

/* A rank, with any processes that it started; or all of a job without MPI. */
struct hl_scene_rank {
    uint32_t number, pid;
    bool has_children;
    struct hl_range tracks;      /* empty if it did not answer */
    const struct hl_track *lead; /* the thread whose motion it has, or nullptr */
    enum hl_motion motion;
    const char *excuse; /* why it did not answer, as in "it is stopped"; or nullptr */
};

struct hl_scene {
    const struct hl_model *model;
    HL_VECTOR(struct hl_look) looks;
    HL_VECTOR(struct hl_track) tracks;
    HL_VECTOR(struct hl_scene_rank) ranks; /* in order of number */
    uint32_t rank_count;                   /* of the job; 0 without MPI */
    uint64_t first_unix_ns, last_unix_ns;
    uint64_t watched_ns; /* the longest that any thread was followed */
};

/* MODEL has names, and must outlive the scene. */
struct hl_scene hl_scene_of(const struct hl_model *model);
void hl_scene_free(struct hl_scene *scene);

/* Adds a rank that gave no snapshot, unless the scene has one of that number. */
void hl_scene_add_silent_rank(struct hl_scene *scene, uint32_t number, uint32_t pid,
                              const char *excuse);

/* nullptr if the scene lacks it. */
const struct hl_scene_rank *hl_rank_numbered(const struct hl_scene *scene, uint32_t number);

/* The thread of TRACK's process that has this id, or nullptr. */
const struct hl_track *hl_sibling_of(const struct hl_scene *scene, const struct hl_track *track,
                                     uint32_t tid);

/* The part of a core that TRACK got while it was followed; 0 if it was seen only once. */
double hl_cpu_share(const struct hl_scene *scene, const struct hl_track *track);

/* TRACK must have answered. */
static inline const struct hl_look *hl_last_look(const struct hl_scene *scene,
                                                 const struct hl_track *track)
{
    return &scene->looks.at[track->looks.first + track->looks.count - 1];
}

#endif

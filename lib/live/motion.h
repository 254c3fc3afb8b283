/* Tells from several looks at a thread whether it is getting anywhere. */
#ifndef HL_LIVE_MOTION_H
#define HL_LIVE_MOTION_H

#include "analysis/model.h"
#include "format/position.h"

/* A rank is doing what the latest in this order among its threads does. */
enum hl_motion {
    HL_MOTION_IDLE,          /* a helper thread of MPI, or an OpenMP thread without work */
    HL_MOTION_LOCKED,        /* in one wait for other threads: a lock, a barrier, a join */
    HL_MOTION_BLOCKED,       /* in one system call, or always back in it with nothing changed */
    HL_MOTION_SILENT,        /* it did not answer */
    HL_MOTION_DOZING,        /* mostly in system calls, but its values change */
    HL_MOTION_SPINNING,      /* it runs, but its values repeat or its loop has no way out */
    HL_MOTION_IN_MPI,        /* in one MPI call, or polling with nothing changed */
    HL_MOTION_COMPUTING,     /* it runs its own code, and its values change */
    HL_MOTION_COMMUNICATING, /* it gets through MPI calls */
};

/* Fewer looks than this tell only where a thread is. */
enum { HL_FEWEST_LOOKS = 4 };

/* One position of a thread, with a stack. */
struct hl_look {
    const struct hl_position_record *record;
    hl_id stack;
    enum hl_activity activity;
    bool napping;   /* in a sleep or a yield */
    bool waiting;   /* in the kernel, or in a call of MPI, OpenMP or a lock */
    hl_id place;    /* the stack; in some libraries, only the user's part */
    uint32_t state; /* a hash of what would change if it got on from there */
};

struct hl_look hl_look_at(const struct hl_model *model, const struct hl_position *position);

/* LOOKS are in order of time. COUNT may be 0. */
enum hl_motion hl_motion_of(const struct hl_model *model, const struct hl_look *looks,
                            size_t count);

/* The name of the MPI call that LOOK is in, or nullptr. */
const char *hl_mpi_call_of(const struct hl_model *model, const struct hl_look *look);

static inline bool hl_is_progress(enum hl_motion motion)
{
    return motion == HL_MOTION_DOZING || motion >= HL_MOTION_COMPUTING;
}

#endif

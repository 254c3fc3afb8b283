/* Whether a job is stuck, and who is to blame. */
#ifndef HL_LIVE_VERDICT_H
#define HL_LIVE_VERDICT_H

#include "live/phrases.h"

enum hl_verdict_kind {
    HL_VERDICT_PROGRESS,
    HL_VERDICT_UNSURE,  /* there were too few looks */
    HL_VERDICT_HELD_UP, /* most ranks wait for a few, whose work may yet end */
    HL_VERDICT_STUCK,
    HL_VERDICT_CRASHED,
};

struct hl_verdict {
    enum hl_verdict_kind kind;
    char *text;          /* sentences */
    hl_numbers suspects; /* the ranks to look at first; may be empty */
};

struct hl_verdict hl_verdict_on(const struct hl_scene *scene);
void hl_verdict_free(struct hl_verdict *verdict);

/* The part of the above for a job whose every rank is in one MPI call. */
struct hl_verdict hl_verdict_on_mpi_calls(const struct hl_scene *scene);

/* "Rank 2 is the likely culprit", "Ranks 0-1 are the likely culprits". */
struct hl_phrase hl_accuse(const hl_numbers *ranks);

#endif

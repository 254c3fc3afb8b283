/* The processes that work on one command together: the ranks of an MPI job, or this one alone.
 * MPI is loaded at run time, so one build serves Open MPI, MPICH and machines with neither. All
 * members make the same calls in the same order. An error in MPI ends the job. */
#ifndef HL_ANALYSIS_MERGE_TEAM_H
#define HL_ANALYSIS_MERGE_TEAM_H

#include "base/map.h"
#include "base/vector.h"

struct hl_team {
    int rank, size; /* rank 0 leads */
    struct hl_mpi *mpi;
};

/* Its bytes are aligned for any type, and are to be freed. */
struct hl_message {
    char *at;
    size_t count, capacity;
};

/* Where ranks were started but MPI cannot be had, rank 0 is a team by itself. For the others this
 * returns false: they have nothing to do. */
bool hl_team_join(struct hl_team *team);
void hl_team_leave(struct hl_team *team);

/* Replaces the others' MESSAGE with the leader's. */
void hl_team_broadcast(const struct hl_team *team, struct hl_message *message);

/* Replaces each of VALUES with its sum over the team, modulo 2^64. */
void hl_team_sum(const struct hl_team *team, uint64_t *values, int count);

/* Reduces the members' STATE into the leader's, along a tree. Each absorbs, in order of rank, those
 * just above it, and then packs what it has for one below. */
void hl_team_reduce(const struct hl_team *team, struct hl_message (*pack)(void *state),
                    void (*absorb)(void *state, const struct hl_message *message), void *state);

void hl_message_add(struct hl_message *message, const void *bytes, size_t size);

#endif

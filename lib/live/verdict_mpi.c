/* The verdict on a job whose every rank is in one MPI call. */
#include "live/verdict.h"

#include "base/text.h"

#include <libiberty/libiberty.h>
#include <string.h>

enum { MOST_CALLS_TOLD = 4 };

enum call_kind { RECEIVE, SEND, COLLECTIVE, OTHER_CALL, CALL_KIND_COUNT };

/* The ranks that are in one MPI function. */
struct party {
    const char *call;
    enum call_kind kind;
    hl_numbers ranks;
};

typedef HL_VECTOR(struct party) parties;

static enum call_kind kind_of(const char *call)
{
    static const struct {
        const char *start;
        enum call_kind kind;
    } kinds[] = {
        {"MPI_Recv", RECEIVE},
        {"MPI_Probe", RECEIVE},
        {"MPI_Mprobe", RECEIVE},
        {"MPI_Sendrecv", OTHER_CALL},
        {"MPI_Send", SEND},
        {"MPI_Ssend", SEND},
        {"MPI_Rsend", SEND},
        {"MPI_Barrier", COLLECTIVE},
        {"MPI_Bcast", COLLECTIVE},
        {"MPI_All", COLLECTIVE},
        {"MPI_Reduce", COLLECTIVE},
        {"MPI_Gather", COLLECTIVE},
        {"MPI_Scatter", COLLECTIVE},
        {"MPI_Scan", COLLECTIVE},
        {"MPI_Exscan", COLLECTIVE},
        {"MPI_Neighbor", COLLECTIVE},
        {"MPI_Comm_", COLLECTIVE},
        {"MPI_Cart_create", COLLECTIVE},
        {"MPI_Win_fence", COLLECTIVE},
        {"MPI_Finalize", COLLECTIVE},
    };

    for (size_t i = 0; i < HL_COUNT_OF(kinds); i++)
        if (hl_starts_with(call, kinds[i].start))
            return kinds[i].kind;
    return OTHER_CALL;
}

static const char *call_of(const struct hl_scene *scene, const struct hl_scene_rank *rank)
{
    HL_EACH_IN(look, scene->looks, rank->lead->looks)
        if (hl_mpi_call_of(scene->model, look))
            return hl_mpi_call_of(scene->model, look);
    return "MPI";
}

static struct party *party_in(parties *all, const char *call)
{
    HL_EACH(party, *all)
        if (strcmp(party->call, call) == 0)
            return party;
    HL_PUSH(*all, (struct party){call, kind_of(call), {}});
    return &all->at[all->count - 1];
}

static int smallest_first(const void *left, const void *right)
{
    const struct party *a = left, *b = right;

    if (a->ranks.count != b->ranks.count)
        return HL_COMPARE(a->ranks.count, b->ranks.count);
    return HL_COMPARE(a->ranks.at[0], b->ranks.at[0]);
}

static parties parties_in(const struct hl_scene *scene)
{
    parties all = {};

    HL_EACH(rank, scene->ranks) {
        struct party *party = party_in(&all, call_of(scene, rank));
        HL_PUSH(party->ranks, rank->number);
    }
    HL_SORT(all, smallest_first);
    return all;
}

/* "rank 0 is in MPI_Barrier, ranks 1-3 are in MPI_Allreduce" */
static char *tell_calls(const parties *all)
{
    char *text = xstrdup("");

    for (size_t i = 0; i < HL_MIN(all->count, MOST_CALLS_TOLD); i++)
        text = reconcat(text, text, i ? ", " : "", hl_name_numbered("rank", &all->at[i].ranks).text,
                        all->at[i].ranks.count == 1 ? " is in " : " are in ", all->at[i].call,
                        nullptr);
    return all->count > MOST_CALLS_TOLD ? reconcat(text, text, ", and so on", nullptr) : text;
}

static const char *diagnose(const parties *all, const size_t ranks_in[CALL_KIND_COUNT])
{
    size_t outside_collectives = ranks_in[RECEIVE] + ranks_in[SEND] + ranks_in[OTHER_CALL];

    if (!outside_collectives && all->count > 1)
        return "Deadlock from mismatched collectives";
    if (!outside_collectives)
        return "Every rank is in the same collective, and none came out. Either it takes long, or "
               "they disagree on its communicator, root or counts";
    if (ranks_in[RECEIVE] == outside_collectives)
        return ranks_in[COLLECTIVE] ? "Deadlock on a receive that no rank is sending to"
                                    : "Deadlock: every rank waits to receive, and none is sending";
    if (ranks_in[SEND] == outside_collectives)
        return ranks_in[COLLECTIVE] ? "Deadlock on a send that no rank is receiving"
                                    : "Deadlock: every rank waits to send, and none is receiving";
    if (all->count == 1 && hl_starts_with(all->at[0].call, "MPI_Init"))
        return "The job is still starting";
    return "Every rank is waiting in MPI and no call returned, which is most likely a deadlock";
}

/* A collective waits for those outside it; among collectives, the odd ones out are suspect. */
static hl_numbers suspects_among(const struct hl_scene *scene, const parties *all,
                                 size_t in_collectives)
{
    const struct party *largest = &all->at[all->count - 1];
    bool has_majority = 2 * largest->ranks.count > scene->ranks.count;
    hl_numbers suspects = {};

    HL_EACH(rank, scene->ranks) {
        const char *call = call_of(scene, rank);
        if (in_collectives == scene->ranks.count ? has_majority && strcmp(call, largest->call) != 0
                                                 : in_collectives && kind_of(call) != COLLECTIVE)
            HL_PUSH(suspects, rank->number);
    }
    return suspects;
}

struct hl_verdict hl_verdict_on_mpi_calls(const struct hl_scene *scene)
{
    struct hl_verdict verdict = {.kind = HL_VERDICT_STUCK};
    parties all = parties_in(scene);
    size_t ranks_in[CALL_KIND_COUNT] = {};
    char *calls = tell_calls(&all);

    HL_EACH(party, all)
        ranks_in[party->kind] += party->ranks.count;
    if (scene->ranks.count < scene->rank_count) {
        verdict.text = xasprintf("Every rank that was seen is waiting in MPI (%s), so the cause "
                                 "may lie with one that was not.",
                                 calls);
    } else {
        verdict.suspects = suspects_among(scene, &all, ranks_in[COLLECTIVE]);
        verdict.text = xasprintf("%s (%s).", diagnose(&all, ranks_in), calls);
    }
    if (verdict.suspects.count)
        verdict.text = reconcat(verdict.text, verdict.text, " ", hl_accuse(&verdict.suspects).text,
                                ".", nullptr);
    HL_EACH(party, all)
        free(party->ranks.at);
    free(all.at);
    free(calls);
    return verdict;
}

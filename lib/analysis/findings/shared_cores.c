/* Ranks or threads that had to take turns on a core. */
#include "analysis/cores.h"
#include "analysis/findings/finders.h"
#include "base/figures.h"

/* Outside OpenMP, a thread wants a core if it ran for this part of its busiest sibling's time. */
static constexpr double wanting_part = 0.4;

/* What threads that compete for some cores get of them together, at least and at most. */
static constexpr double least_use = 0.75;
static constexpr double most_use = 1.1;

/* Some cores of one host, and those who were confined to them. */
struct place {
    const char *host;
    uint32_t core_count;
    hl_id core; /* if it is known to be a single one */
    uint32_t rank_count, thread_count;
    const struct hl_rank *last_rank;
    double use;     /* in cores */
    bool in_openmp; /* such threads are meant to run at once */
};

struct seat {
    hl_id place;
    uint32_t rank;
};

struct seating {
    const struct hl_totals *totals;
    HL_VECTOR(struct place) places;
    HL_VECTOR(struct seat) seats;
    struct hl_map place_ids;
};

static struct place *take_seat(struct seating *seating, const struct hl_rank *rank, uint64_t key,
                               struct place empty)
{
    hl_id *id = hl_map_slot(&seating->place_ids, (uintptr_t)empty.host, key);

    if (*id == HL_NONE) {
        *id = (hl_id)seating->places.count;
        HL_PUSH(seating->places, empty);
    }
    struct place *place = &seating->places.at[*id];
    if (place->last_rank != rank) {
        place->last_rank = rank;
        place->rank_count++;
        HL_PUSH(seating->seats, (struct seat){*id, rank->number});
    }
    return place;
}

/* Seats the threads of RANK on all the cores that it was allowed or, BY_THREAD, each on the one
 * that it stayed on. */
static void seat_rank(struct seating *seating, const struct hl_rank *rank, bool by_thread)
{
    const struct hl_model *model = seating->totals->model;
    const struct hl_process *process = hl_main_process(seating->totals, rank);
    struct hl_cores cores = hl_cores_of(model, process);
    uint64_t busiest_ns = 0, cores_key = hl_hash_bytes(&cores, sizeof cores);
    uint32_t vacancies = hl_team_size(seating->totals, process);
    struct place empty = {.host = process->notes[HL_NOTE_HOST].at,
                          .core_count = by_thread ? 1 : hl_count_cores(&cores),
                          .core = HL_NONE};

    HL_EACH_IN(thread, model->threads, process->threads)
        busiest_ns = HL_MAX(busiest_ns, thread->cpu_ns);
    HL_EACH_IN(thread, model->threads, process->threads) {
        const struct hl_thread_total *total = &seating->totals->threads[thread - model->threads.at];
        if (!vacancies || !total->working || (by_thread && thread->core == HL_UNKNOWN_CORE) ||
            (!total->in_openmp && (double)thread->cpu_ns < wanting_part * (double)busiest_ns))
            continue;
        if (empty.core_count == 1 && thread->core != HL_UNKNOWN_CORE)
            empty.core = thread->core;
        struct place *place = take_seat(seating, rank, by_thread ? thread->core : cores_key, empty);
        place->thread_count++;
        place->in_openmp |= total->in_openmp;
        place->use +=
            hl_fraction((double)thread->cpu_ns, (double)(thread->ended_at - thread->started_at));
        vacancies--;
    }
}

/* Threads that mostly sleep may share a core without loss. And if they got more than their cores
 * have, then they were not confined to them after all, or did not run at the same time. */
static bool is_crowded(const struct place *place)
{
    return place->core_count && place->thread_count > place->core_count &&
           place->use <= most_use * place->core_count &&
           (place->rank_count > place->core_count || place->in_openmp ||
            place->use >= least_use * place->core_count);
}

static const char *describe_place(const struct seating *seating, const struct place *place,
                                  struct hl_strings *strings)
{
    hl_numbers ranks = {};

    HL_EACH(seat, seating->seats)
        if (seat->place == place - seating->places.at)
            HL_PUSH(ranks, seat->rank);
    const char *owners = hl_name_numbers(strings, "rank", &ranks);
    const char *who = hl_intern_format(strings, "R%s", owners + 1);
    const char *cores = place->core == HL_NONE
                            ? hl_intern(strings, hl_show_counted(place->core_count, "core").text)
                            : hl_intern_format(strings, "core %u", place->core);

    free(ranks.at);
    if (seating->totals->model->rank_count <= 1)
        who = hl_intern_format(strings, "%u threads", place->thread_count);
    else if (place->thread_count > place->rank_count)
        who = hl_intern_format(strings, "%u threads of %s", place->thread_count, owners);
    return hl_intern_format(strings, "%s share %s%s%s: each ran for %.0f%% of the time.", who,
                            cores, place->host ? " on " : "", place->host ? place->host : "",
                            100 * place->use / place->thread_count);
}

static bool report_crowding(const struct seating *seating, struct hl_findings *findings)
{
    const struct place *worst = nullptr;
    double threads = 0, homeless = 0;
    hl_numbers ranks = {};

    HL_EACH(place, seating->places) {
        threads += place->thread_count;
        if (!is_crowded(place))
            continue;
        homeless += place->thread_count - place->core_count;
        if (!worst || place->use / place->thread_count < worst->use / worst->thread_count)
            worst = place;
    }
    if (!worst)
        return false;
    HL_EACH(seat, seating->seats)
        if (is_crowded(&seating->places.at[seat->place]))
            HL_PUSH(ranks, seat->rank);

    struct hl_finding *finding =
        hl_add_finding(findings, HL_FINDING_SHARED_CORES, homeless / threads);
    finding->headline = describe_place(seating, worst, &findings->strings);
    finding->ranks = hl_list_numbers(&findings->strings, &ranks);
    if (ranks.count > worst->rank_count)
        finding->detail = hl_intern_format(&findings->strings, "In all, this affects %s.",
                                           hl_name_numbers(&findings->strings, "rank", &ranks));
    finding->advice = "Give each a core of its own: start fewer, or check how they are bound.";
    free(ranks.at);
    return true;
}

static bool find_crowding(const struct hl_totals *totals, bool by_thread,
                          struct hl_findings *findings)
{
    struct seating seating = {.totals = totals};

    HL_EACH(rank, totals->model->ranks)
        seat_rank(&seating, rank, by_thread);
    bool found = report_crowding(&seating, findings);
    hl_map_free(&seating.place_ids);
    free(seating.places.at);
    free(seating.seats.at);
    return found;
}

void hl_find_shared_cores(const struct hl_totals *totals, struct hl_summary *summary)
{
    if (!find_crowding(totals, false, &summary->findings))
        find_crowding(totals, true, &summary->findings);
}

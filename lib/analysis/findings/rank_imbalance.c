/* Ranks that work longer than others: over the whole run, or else in one phase of it. */
#include "analysis/findings/imbalance.h"

#include <math.h>

/* A profile that was cut short can be compared only if it covers this part of the longest. */
static constexpr double least_covered_part = 0.95;

/* Some small function is uneven in every job. */
static constexpr double least_phase_share = 0.1;

/* Rank 0 also gets the steps of the script around the job. Without MPI, a rank may itself be a
 * script of many steps. */
static struct hl_rank own_part_of(const struct hl_totals *totals, const struct hl_rank *rank)
{
    const struct hl_process *own = hl_main_process(totals, rank);

    HL_EACH_IN(process, totals->model->processes, rank->processes)
        if (own->record.flags & HL_PROCESS_MPI ||
            process->record.rank_count != own->record.rank_count)
            return (struct hl_rank){rank->number, .threads = own->threads, .samples = own->samples};
    return *rank;
}

/* A rank is as slow as its busiest thread. If it hands work to thread after thread, or to child
 * after child, then it is as slow as all of that spread over the job's usual team. */
static struct hl_worker worker_of(const struct hl_totals *totals, const struct hl_rank *rank)
{
    struct hl_worker all = {.number = rank->number,
                            .samples = rank->samples,
                            .scale = 1.0 / totals->largest_team,
                            .waits = rank->samples};
    struct hl_worker busiest = all;

    for (hl_id id = rank->threads.first; id < rank->threads.first + rank->threads.count; id++) {
        const struct hl_thread_total *thread = &totals->threads[id];
        double work = (double)thread->by_activity[HL_ACTIVITY_WORK];
        all.work += all.scale * work;
        all.cpu += all.scale * (double)thread->weight;
        all.hits += thread->hits;
        if (work > busiest.work) {
            busiest.samples = totals->model->threads.at[id].samples;
            busiest.scale = 1;
            busiest.work = work;
            busiest.cpu = (double)thread->weight;
            busiest.hits = thread->hits;
        }
    }
    return all.work > busiest.work ? all : busiest;
}

static void enlist_ranks(struct hl_crew *crew)
{
    const struct hl_model *model = crew->totals->model;
    double longest_ns = 0;

    HL_EACH(rank, model->ranks)
        longest_ns =
            fmax(longest_ns, (double)hl_main_process(crew->totals, rank)->record.elapsed_ns);
    HL_EACH(rank, model->ranks) {
        const struct hl_process *process = hl_main_process(crew->totals, rank);
        struct hl_rank part = own_part_of(crew->totals, rank);
        if (!(process->cut_short || process->running) ||
            (double)process->record.elapsed_ns >= least_covered_part * longest_ns)
            HL_PUSH(crew->workers, worker_of(crew->totals, &part));
    }
}

static void narrow_to_function(struct hl_crew *crew, hl_id function)
{
    const struct hl_model *model = crew->totals->model;

    crew->function = function;
    HL_EACH(worker, crew->workers) {
        worker->work = 0;
        HL_EACH_IN(sample, model->samples, worker->samples)
            if (hl_sample_activity(model, sample) == HL_ACTIVITY_WORK &&
                hl_stack_function(model, sample->stack) == function)
                worker->work += worker->scale * (double)sample->weight;
    }
}

/* Ranks that take turns at being the slowest have even totals. Ranks with different tasks have
 * uneven functions too, but they do not wait for each other. */
static bool find_uneven_phase(struct hl_crew *crew, const struct hl_summary *summary,
                              struct hl_imbalance *imbalance)
{
    const struct hl_hotspot *most_uneven = nullptr;
    double widest = 0;

    HL_EACH(spot, summary->hotspots) {
        double width = (double)spot->spread.max - spot->spread.mean;
        if (spot->activity == HL_ACTIVITY_WORK && width > widest) {
            widest = width;
            most_uneven = spot;
        }
    }
    if (!most_uneven)
        return false;
    narrow_to_function(crew, most_uneven->function);
    return hl_measure_imbalance(crew, imbalance) && imbalance->share >= least_phase_share &&
           hl_light_workers_wait(crew, imbalance);
}

void hl_find_rank_imbalance(const struct hl_totals *totals, struct hl_summary *summary)
{
    struct hl_crew crew = {totals, "rank", HL_ACTIVITY_MPI, .function = HL_NONE};
    struct hl_imbalance imbalance;
    double cores = 0;

    enlist_ranks(&crew);
    /* The whole job ends sooner, with the ranks that were not sampled. */
    HL_EACH(rank, totals->model->ranks)
        cores += hl_team_size(totals, hl_main_process(totals, rank));
    cores *= fmax(1, (double)totals->model->rank_count / (double)totals->model->ranks.count);
    if (hl_measure_imbalance(&crew, &imbalance) || find_uneven_phase(&crew, summary, &imbalance))
        hl_report_imbalance(&crew, &imbalance, HL_FINDING_RANK_IMBALANCE, nullptr, cores,
                            &summary->findings);
    free(crew.workers.at);
}

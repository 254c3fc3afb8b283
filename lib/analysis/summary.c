#include "analysis/summary.h"

#include "analysis/captions.h"
#include "analysis/cores.h"
#include "analysis/findings/finders.h"
#include "analysis/hotspots.h"
#include "base/clock.h"
#include "base/text.h"

#include <libiberty/libiberty.h>
#include <math.h>

enum { LEAST_FLOATING_HITS = 10 };

/* Standard errors that hold the truth 19 times out of 20. */
static constexpr double confidence = 1.96;

static void add_process(struct hl_summary *summary, const struct hl_process *process)
{
    const struct hl_process_record *record = &process->record;

    summary->cpu_ns += process->cpu_ns;
    summary->user_ns += record->user_ns;
    summary->system_ns += record->system_ns;
    summary->thread_count += record->thread_count;
    summary->uses_mpi |= (record->flags & HL_PROCESS_MPI) != 0;
    if (record->peak_rss_bytes > summary->peak_rss_bytes) {
        summary->peak_rss_bytes = record->peak_rss_bytes;
        summary->peak_rss_rank = record->rank;
    }
    summary->counters.cycles += record->cycles;
    summary->counters.instructions += record->instructions;
    summary->trust.lost_hits += record->lost_hits;
    summary->trust.unsampled_ns += process->unsampled_ns;
    summary->trust.paused_weight += record->paused_weight;
    summary->trust.own_ns += record->own_ns;
}

static void add_up_processes(const struct hl_model *model, struct hl_summary *summary)
{
    double slots = 0, retiring_slots = 0;

    HL_EACH(process, model->processes) {
        add_process(summary, process);
        slots += (double)process->record.slots;
        retiring_slots += (double)process->record.retiring_slots;
    }
    summary->counters.retiring_share = hl_fraction(retiring_slots, slots);
    summary->counters.instructions_per_cycle =
        hl_fraction((double)summary->counters.instructions, (double)summary->counters.cycles);
}

/* A helper process or thread that sleeps all along has lost no time. */
static uint64_t time_off_cpu(const struct hl_totals *totals)
{
    const struct hl_model *model = totals->model;
    uint64_t off_ns = 0;

    HL_EACH(rank, model->ranks) {
        const struct hl_process *process = hl_main_process(totals, rank);
        uint64_t lived_ns = 0;
        HL_EACH_IN(thread, model->threads, process->threads)
            if (totals->threads[thread - model->threads.at].working)
                lived_ns += thread->ended_at - thread->started_at;
        lived_ns = HL_MAX(lived_ns, process->record.elapsed_ns);
        off_ns += lived_ns - HL_MIN(lived_ns, process->cpu_ns);
    }
    return off_ns;
}

static void add_up_ranks(const struct hl_totals *totals, struct hl_summary *summary)
{
    const struct hl_model *model = totals->model;

    for (hl_id index = 0; index < model->ranks.count; index++) {
        const struct hl_rank *rank = &model->ranks.at[index];
        struct hl_rank_summary row = {.number = rank->number};
        for (int activity = 0; activity < HL_ACTIVITY_COUNT; activity++) {
            for (hl_id i = 0; i < rank->threads.count; i++)
                row.by_activity[activity] +=
                    totals->threads[rank->threads.first + i].by_activity[activity];
            summary->by_activity[activity] += row.by_activity[activity];
            hl_spread_add(&summary->activity_spread[activity], index, row.by_activity[activity]);
        }
        HL_PUSH(summary->ranks, row);
    }
    for (int activity = 0; activity < HL_ACTIVITY_COUNT; activity++)
        hl_spread_finish(&summary->activity_spread[activity], model->ranks.count);
}

/* MPI polls while it waits, and samples cannot tell that from moving a message. */
static bool is_overhead(const struct hl_model *model, hl_id stack)
{
    if (model->stacks.at[stack].activity != HL_ACTIVITY_MPI)
        return model->stacks.at[stack].activity == HL_ACTIVITY_OPENMP_OVERHEAD;
    const char *call = model->functions.at[hl_stack_call(model, stack)].short_name;
    return hl_starts_with(call, "MPI_Init") || hl_starts_with(call, "MPI_File_") ||
           hl_starts_with(call, "MPI_Finalize");
}

static void add_up_stacks(const struct hl_totals *totals, struct hl_summary *summary)
{
    const struct hl_model *model = totals->model;

    for (hl_id stack = 0; stack < model->stacks.count; stack++) {
        struct hl_amount amount = totals->stacks[stack].on_cpu;
        summary->trust.hits_by_end[model->stacks.at[stack].end] += amount.hits;
        if (amount.weight && model->stacks.at[stack].activity != HL_ACTIVITY_WORK)
            *(is_overhead(model, stack) ? &summary->overhead : &summary->spinning) += amount.weight;
    }
}

/* A sample lands a little after the instruction that took the time, so a loop counts as a whole. */
static void measure_vectorisation(const struct hl_totals *totals, struct hl_summary *summary)
{
    const struct hl_model *model = totals->model;
    struct hl_amount floating = {};
    uint64_t vectorised = 0;

    for (hl_id id = 0; id < model->sites.count; id++) {
        const struct hl_site *site = &model->sites.at[id];
        if (!totals->site_work[id].weight)
            continue;
        struct hl_arithmetic arithmetic =
            totals->site_loops[id] != HL_NONE
                ? totals->loops.at[totals->site_loops[id]].loop->arithmetic
                : hl_symbols_locate(model->modules.at[site->module].symbols, site->address)
                      ->arithmetic;
        if (arithmetic.floating) {
            hl_amount_add(&floating, totals->site_work[id]);
            vectorised += arithmetic.vector_bits ? totals->site_work[id].weight : 0;
        }
    }
    summary->floating_weight = floating.weight;
    summary->vectorised_share = floating.hits < LEAST_FLOATING_HITS
                                    ? -1
                                    : hl_fraction((double)vectorised, (double)floating.weight);
}

static int longest_first(const void *a, const void *b)
{
    const struct hl_region_summary *first = a, *second = b;

    return first->elapsed_ns != second->elapsed_ns
               ? HL_COMPARE(second->elapsed_ns, first->elapsed_ns)
               : HL_COMPARE(first->region, second->region);
}

static void find_top_regions(const struct hl_totals *totals, struct hl_summary *summary)
{
    const struct hl_model *model = totals->model;
    size_t count = 0;

    for (hl_id region = 0; region < model->regions.count; region++)
        HL_PUSH(summary->regions, (struct hl_region_summary){
                                      .region = region, .weight = totals->region_weights[region]});
    HL_EACH(total, model->region_totals) {
        summary->regions.at[total->region].entries += total->entries;
        summary->regions.at[total->region].elapsed_ns += total->elapsed_ns;
    }
    HL_SORT(summary->regions, longest_first);
    HL_EACH(row, summary->regions)
        if (count < HL_SUMMARY_REGIONS && (row->entries || row->weight))
            summary->regions.at[count++] = *row;
    summary->regions.count = count;
}

static void judge_trust(const struct hl_model *model, struct hl_summary *summary)
{
    struct hl_trust *trust = &summary->trust;
    double hits = (double)model->hits;

    if (!model->event)
        trust->rate_hz = hl_fraction(hits * HL_NS_PER_S, (double)model->weight);
    trust->whole_stacks = hl_fraction((double)trust->hits_by_end[HL_STACK_WHOLE], hits);
    trust->own_share = hl_fraction((double)trust->own_ns, (double)summary->cpu_ns);
    /* Agresti and Coull's interval, which is not empty for a share of 100%. */
    HL_EACH(spot, summary->hotspots) {
        double share = (spot->share * hits + 2) / (hits + 4);
        trust->share_error =
            fmax(trust->share_error, confidence * sqrt(share * (1 - share) / (hits + 4)));
    }
}

static void judge_core_use(const struct hl_totals *totals, struct hl_summary *summary)
{
    const struct hl_model *model = totals->model;
    double work_share =
        model->weight ? (double)summary->by_activity[HL_ACTIVITY_WORK] / (double)model->weight : 1;

    hl_count_hardware(model, &summary->host_count, &summary->core_count);
    summary->threads_per_rank = totals->largest_team;
    summary->off_cpu_ns = time_off_cpu(totals);
    summary->cores_busy = hl_fraction((double)summary->cpu_ns, (double)summary->elapsed_ns);
    /* A process's CPU time starts before its library does, and so before the elapsed time. */
    if (summary->core_count && summary->elapsed_ns < HL_NS_PER_S)
        summary->cores_busy = fmin(summary->cores_busy, summary->core_count);
    summary->cores_working = summary->cores_busy * work_share;
}

struct hl_summary *hl_summarise(const struct hl_model *model)
{
    struct hl_summary *summary = xmalloc(sizeof *summary);
    struct hl_totals totals = hl_add_up(model);

    *summary = (struct hl_summary){.start_unix_ns = model->start_unix_ns,
                                   .result_bytes = model->file_bytes,
                                   .elapsed_ns = model->elapsed_ns,
                                   .process_count = (uint32_t)model->processes.count};
    add_up_processes(model, summary);
    add_up_ranks(&totals, summary);
    add_up_stacks(&totals, summary);
    judge_core_use(&totals, summary);
    hl_find_hotspots(&totals, summary);
    find_top_regions(&totals, summary);
    measure_vectorisation(&totals, summary);
    judge_trust(model, summary);
    hl_find_findings(&totals, summary);
    hl_write_captions(model, summary);
    hl_totals_free(&totals);
    return summary;
}

void hl_summary_free(struct hl_summary *summary)
{
    if (!summary)
        return;
    free(summary->ranks.at);
    free(summary->hotspots.at);
    free(summary->blocked_spots.at);
    free(summary->regions.at);
    hl_findings_free(&summary->findings);
    hl_strings_free(&summary->strings);
    free(summary);
}

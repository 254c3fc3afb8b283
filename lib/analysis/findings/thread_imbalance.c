/* OpenMP threads that work longer than others: in parallel regions, or else in serial code. */
#include "analysis/findings/imbalance.h"

#include <string.h>

/* Starting up is serial in every program: say so only if it is this much of the time. */
static constexpr double least_serial_share = 0.25;

static void enlist_team(struct hl_crew *crew, const struct hl_process *process)
{
    const struct hl_model *model = crew->totals->model;

    crew->workers.count = 0;
    HL_EACH_IN(thread, model->threads, process->threads) {
        const struct hl_thread_total *total = &crew->totals->threads[thread - model->threads.at];
        uint64_t work = crew->kind == HL_PARALLEL_WORK
                            ? total->parallel_work
                            : total->by_activity[HL_ACTIVITY_WORK] - total->parallel_work;
        if (total->in_openmp && total->working)
            HL_PUSH(crew->workers,
                    (struct hl_worker){thread->number, thread->samples, 1, thread->samples,
                                       (double)work, (double)total->weight, total->hits});
    }
    /* Teams that come and go have threads of all ages, whose work cannot be compared. */
    if (crew->workers.count > hl_team_size(crew->totals, process))
        crew->workers.count = 0;
}

static bool measure_team(struct hl_crew *crew, const struct hl_process *process,
                         struct hl_imbalance *imbalance)
{
    enlist_team(crew, process);
    return hl_measure_imbalance(crew, imbalance) &&
           (crew->kind == HL_PARALLEL_WORK || imbalance->share >= least_serial_share);
}

static bool asks_for_work(const struct hl_code *code)
{
    static const char *const calls[] = {"dynamic_next", "guided_next", "runtime_next",
                                        "__kmpc_dispatch_next"};

    for (size_t i = 0; code && i < code->instruction_count; i++)
        for (size_t call = 0; code->instructions[i].target && call < HL_COUNT_OF(calls); call++)
            if (strstr(code->instructions[i].text, calls[call]))
                return true;
    return false;
}

/* Whether the heaviest parallel work is handed out on demand, by a schedule or as tasks. */
static bool is_dynamic(const struct hl_totals *totals, const struct hl_process *process)
{
    const struct hl_model *model = totals->model;
    const struct hl_sample *heaviest = nullptr;

    HL_EACH_IN(sample, model->samples, process->samples)
        if (hl_sample_activity(model, sample) == HL_ACTIVITY_WORK &&
            totals->stacks[sample->stack].in_openmp &&
            (!heaviest || sample->weight > heaviest->weight))
            heaviest = sample;
    if (!heaviest)
        return false;
    const struct hl_stack *body = &model->stacks.at[heaviest->stack];
    while (model->stacks.at[body->caller].activity == HL_ACTIVITY_WORK)
        body = &model->stacks.at[body->caller];
    const struct hl_site *site = &model->sites.at[body->site];
    return asks_for_work(
        hl_symbols_code(model->modules.at[site->module].symbols, site->address, nullptr));
}

/* Returns whether it added a finding: that of the worst process, for all that are uneven. */
static bool find_uneven_teams(struct hl_crew *crew, struct hl_findings *findings)
{
    const struct hl_model *model = crew->totals->model;
    const struct hl_process *worst = nullptr;
    struct hl_imbalance imbalance;
    double worst_saving = 0, core_ns = 0;
    hl_numbers ranks = {};

    HL_EACH(process, model->processes) {
        if (!measure_team(crew, process, &imbalance))
            continue;
        HL_PUSH(ranks, process->record.rank);
        core_ns += imbalance.saving * (double)crew->workers.count;
        if (imbalance.saving > worst_saving) {
            worst_saving = imbalance.saving;
            worst = process;
        }
    }
    /* Where work is handed out on demand, a thread that got less of a core does less, and yet
     * nobody waits. Elsewhere the waiting may be unseen: threads sleep at long barriers. */
    bool found = worst && measure_team(crew, worst, &imbalance) &&
                 (crew->kind == HL_SERIAL_WORK || hl_light_workers_wait(crew, &imbalance) ||
                  !is_dynamic(crew->totals, worst));
    if (found) {
        struct hl_strings *strings = &findings->strings;
        const char *scope = model->rank_count > 1
                                ? hl_intern_format(strings, "On rank %u", worst->record.rank)
                                : nullptr;
        struct hl_finding *finding = hl_report_imbalance(
            crew, &imbalance, HL_FINDING_THREAD_IMBALANCE, scope, core_ns / worst_saving, findings);
        finding->ranks = hl_list_numbers(strings, &ranks);
        finding->advice = crew->kind == HL_PARALLEL_WORK
                              ? "Split the iterations by their cost, or try schedule(dynamic)."
                              : "This code is outside the parallel regions, so one thread runs it.";
        if (ranks.count > 1)
            finding->advice = hl_intern_format(strings, "%s It holds for %s.", finding->advice,
                                               hl_name_numbers(strings, "rank", &ranks));
    }
    free(ranks.at);
    return found;
}

void hl_find_thread_imbalance(const struct hl_totals *totals, struct hl_summary *summary)
{
    struct hl_crew crew = {totals, "thread", HL_ACTIVITY_OPENMP_WAIT, HL_PARALLEL_WORK,
                           .function = HL_NONE};

    if (!find_uneven_teams(&crew, &summary->findings)) {
        crew.kind = HL_SERIAL_WORK;
        find_uneven_teams(&crew, &summary->findings);
    }
    free(crew.workers.at);
}

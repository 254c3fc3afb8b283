#include "analysis/totals.h"

#include "analysis/roles.h"

#include <libiberty/libiberty.h>

/* Threads that ran for less than this part of the time of others are their helpers. */
static constexpr double working_part = 0.1;

/* Disassembling pays only for a function with this share of the job. */
static constexpr double hot_function_share = 0.005;

/* Skid can keep every sample off a loop's arithmetic. Only in a function larger than this, such as
 * an interpreter's, is it taken on trust that there is none. */
enum { LARGE_FUNCTION_BYTES = 16 << 10 };

static void mark_openmp_stacks(struct hl_totals *totals)
{
    const struct hl_model *model = totals->model;

    HL_EACH(stack, model->stacks)
        totals->stacks[stack - model->stacks.at].in_openmp =
            stack->activity == HL_ACTIVITY_OPENMP_WAIT ||
            stack->activity == HL_ACTIVITY_OPENMP_OVERHEAD ||
            (stack->caller != HL_NONE && totals->stacks[stack->caller].in_openmp);
}

static void add_sample(struct hl_totals *totals, const struct hl_sample *sample)
{
    struct hl_stack_total *stack = &totals->stacks[sample->stack];
    struct hl_thread_total *thread = &totals->threads[sample->thread];
    enum hl_activity activity = hl_sample_activity(totals->model, sample);

    hl_amount_add(sample->blocked ? &stack->blocked : &stack->on_cpu,
                  (struct hl_amount){sample->hits, sample->weight});
    thread->by_activity[activity] += sample->weight;
    thread->in_openmp |= stack->in_openmp;
    if (sample->blocked)
        return;
    thread->hits += sample->hits;
    thread->weight += sample->weight;
    if (activity == HL_ACTIVITY_WORK && stack->in_openmp)
        thread->parallel_work += sample->weight;
    if (sample->region != HL_NONE)
        totals->region_weights[sample->region] += sample->weight;
}

static void add_inner_regions(struct hl_totals *totals)
{
    for (size_t region = totals->model->regions.count; region-- > 0;) {
        hl_id parent = totals->model->regions.at[region].parent;
        if (parent != HL_NONE)
            totals->region_weights[parent] += totals->region_weights[region];
    }
}

struct team_change {
    uint64_t at;
    int change;
};

static int by_time(const void *a, const void *b)
{
    const struct team_change *first = a, *second = b;

    return first->at != second->at ? HL_COMPARE(first->at, second->at)
                                   : HL_COMPARE(second->change, first->change);
}

/* The busiest thread's time. A main thread that starts thousands of others outdoes each of them,
 * so it counts only if it outdoes them all together. */
static uint64_t typical_cpu_ns(const struct hl_model *model, const struct hl_process *process)
{
    uint64_t main_ns = 0, others_ns = 0, busiest_other_ns = 0;

    HL_EACH_IN(thread, model->threads, process->threads) {
        *(thread->number == 0 ? &main_ns : &others_ns) += thread->cpu_ns;
        if (thread->number != 0 && thread->number != HL_POOLED_THREADS)
            busiest_other_ns = HL_MAX(busiest_other_ns, thread->cpu_ns);
    }
    return (double)others_ns < working_part * (double)main_ns ? main_ns : busiest_other_ns;
}

static bool is_working(const struct hl_thread *thread, const struct hl_thread_total *total,
                       uint64_t typical_ns)
{
    bool only_serves_mpi = thread->number != 0 && total->weight &&
                           total->by_activity[HL_ACTIVITY_MPI] == total->weight;

    if (thread->number == HL_POOLED_THREADS)
        return false;
    return total->in_openmp ||
           (!only_serves_mpi && (double)thread->cpu_ns >= working_part * (double)typical_ns);
}

/* Marks the working threads of PROCESS, and returns how many of them lived at once. */
static uint32_t find_team(struct hl_totals *totals, const struct hl_process *process)
{
    const struct hl_model *model = totals->model;
    HL_VECTOR(struct team_change) changes = {};
    uint64_t typical_ns = typical_cpu_ns(model, process);
    int alive = 0, most = 1;

    HL_EACH_IN(thread, model->threads, process->threads) {
        struct hl_thread_total *total = &totals->threads[thread - model->threads.at];
        total->working = is_working(thread, total, typical_ns);
        if (total->working) {
            HL_PUSH(changes, (struct team_change){thread->started_at, 1});
            HL_PUSH(changes, (struct team_change){thread->ended_at, -1});
        }
    }
    HL_SORT(changes, by_time);
    HL_EACH(change, changes) {
        alive += change->change;
        most = HL_MAX(most, alive);
    }
    free(changes.at);
    return (uint32_t)most;
}

static const struct hl_location *locate(const struct hl_model *model, const struct hl_site *site)
{
    return hl_symbols_locate(model->modules.at[site->module].symbols, site->address);
}

struct machine_function {
    uint64_t work;
    bool may_compute;
};

/* Returns, by site, whether it has work and lies in a hot function that may do arithmetic. */
static bool *find_sites_worth_disassembling(const struct hl_totals *totals)
{
    const struct hl_model *model = totals->model;
    struct machine_function *functions = xcalloc(model->sites.count, sizeof *functions);
    hl_id *site_functions = hl_new_ids(model->sites.count);
    bool *worth = xcalloc(model->sites.count, sizeof *worth);
    struct hl_map first_sites = {};

    for (hl_id site = 0; site < model->sites.count; site++) {
        if (!totals->site_work[site].weight)
            continue;
        const struct hl_location *location = locate(model, &model->sites.at[site]);
        hl_id *first =
            hl_map_slot(&first_sites, model->sites.at[site].module, location->function_start);
        if (*first == HL_NONE)
            *first = site;
        site_functions[site] = *first;
        functions[*first].work += totals->site_work[site].weight;
        functions[*first].may_compute |= location->function_size < LARGE_FUNCTION_BYTES ||
                                         location->arithmetic.floating ||
                                         location->arithmetic.vector_bits;
    }
    for (hl_id site = 0; site < model->sites.count; site++) {
        hl_id function = site_functions[site];
        worth[site] =
            function != HL_NONE && functions[function].may_compute &&
            (double)functions[function].work >= hot_function_share * (double)model->weight;
    }
    hl_map_free(&first_sites);
    free(site_functions);
    free(functions);
    return worth;
}

static void add_up_loops(struct hl_totals *totals)
{
    const struct hl_model *model = totals->model;
    bool *worth = find_sites_worth_disassembling(totals);
    struct hl_map ids = {};

    for (hl_id id = 0; id < model->sites.count; id++) {
        const struct hl_site *site = &model->sites.at[id];
        struct hl_symbols *symbols = model->modules.at[site->module].symbols;
        const struct hl_loop *loop = worth[id] ? hl_symbols_loop(symbols, site->address) : nullptr;
        if (!loop)
            continue;
        hl_id *slot = hl_map_slot(&ids, (uintptr_t)loop, 0);
        if (*slot == HL_NONE) {
            *slot = (hl_id)totals->loops.count;
            HL_PUSH(totals->loops, (struct hl_loop_total){.loop = loop, .site = id});
        }
        struct hl_loop_total *total = &totals->loops.at[*slot];
        totals->site_loops[id] = *slot;
        hl_amount_add(&total->work, totals->site_work[id]);
        if (totals->site_work[id].weight > totals->site_work[total->site].weight)
            total->site = id;
    }
    hl_map_free(&ids);
    free(worth);
}

struct hl_totals hl_add_up(const struct hl_model *model)
{
    struct hl_totals totals = {
        .model = model,
        .stacks = xcalloc(model->stacks.count, sizeof *totals.stacks),
        .threads = xcalloc(model->threads.count, sizeof *totals.threads),
        .region_weights = xcalloc(model->regions.count, sizeof *totals.region_weights),
        .team_sizes = xcalloc(model->processes.count, sizeof *totals.team_sizes),
        .main_processes = hl_find_main_processes(model),
        .site_work = xcalloc(model->sites.count, sizeof *totals.site_work),
        .site_loops = hl_new_ids(model->sites.count),
    };

    mark_openmp_stacks(&totals);
    HL_EACH(sample, model->samples)
        add_sample(&totals, sample);
    add_inner_regions(&totals);
    for (hl_id process = 0; process < model->processes.count; process++)
        totals.team_sizes[process] = find_team(&totals, &model->processes.at[process]);
    HL_EACH(rank, model->ranks)
        totals.largest_team =
            HL_MAX(totals.largest_team, hl_team_size(&totals, hl_main_process(&totals, rank)));
    HL_EACH(stack, model->stacks)
        if (stack->activity == HL_ACTIVITY_WORK)
            hl_amount_add(&totals.site_work[stack->site],
                          totals.stacks[stack - model->stacks.at].on_cpu);
    add_up_loops(&totals);
    return totals;
}

void hl_totals_free(struct hl_totals *totals)
{
    free(totals->stacks);
    free(totals->threads);
    free(totals->region_weights);
    free(totals->team_sizes);
    free(totals->main_processes);
    free(totals->site_work);
    free(totals->site_loops);
    free(totals->loops.at);
}

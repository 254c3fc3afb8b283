/* A model's samples added up by stack, thread, instruction and loop: what the summary and the
 * findings start from. */
#ifndef HL_ANALYSIS_TOTALS_H
#define HL_ANALYSIS_TOTALS_H

#include "analysis/cost.h"

struct hl_stack_total {
    struct hl_amount on_cpu, blocked;
    bool in_openmp; /* an OpenMP runtime is on the stack */
};

struct hl_thread_total {
    uint64_t by_activity[HL_ACTIVITY_COUNT];
    uint64_t hits, weight; /* on the CPU */
    uint64_t parallel_work;
    bool in_openmp; /* it was seen in an OpenMP runtime, or called by one */
    bool working;   /* it ran enough not to be a library's helper */
};

struct hl_loop_total {
    const struct hl_loop *loop;
    hl_id site; /* its hottest instruction */
    struct hl_amount work;
};

struct hl_totals {
    const struct hl_model *model;
    struct hl_stack_total *stacks;
    struct hl_thread_total *threads;
    uint64_t *region_weights; /* with the regions inside */
    uint32_t *team_sizes;     /* by process: the most working threads that it had at once */
    uint32_t largest_team;    /* of a main process */
    hl_id *main_processes;    /* by rank: see hl_find_main_processes */
    struct hl_amount *site_work;
    hl_id *site_loops;                     /* HL_NONE outside `loops` */
    HL_VECTOR(struct hl_loop_total) loops; /* those of hot functions that do arithmetic */
};

/* MODEL has names. */
struct hl_totals hl_add_up(const struct hl_model *model);
void hl_totals_free(struct hl_totals *totals);

static inline const struct hl_process *hl_main_process(const struct hl_totals *totals,
                                                       const struct hl_rank *rank)
{
    return &totals->model->processes.at[totals->main_processes[rank - totals->model->ranks.at]];
}

static inline uint32_t hl_team_size(const struct hl_totals *totals,
                                    const struct hl_process *process)
{
    return totals->team_sizes[process - totals->model->processes.at];
}

/* 0 if WHOLE is. */
static inline double hl_fraction(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

#endif

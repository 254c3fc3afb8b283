/* The figures of a job's summary, as plain data for the terminal and the page.
 *
 * A weight is as in the model: nanoseconds of CPU time, or events. A share is a fraction of the
 * model's weight. Ids and strings belong to the model, or else to the summary. */
#ifndef HL_ANALYSIS_SUMMARY_H
#define HL_ANALYSIS_SUMMARY_H

#include "analysis/cost.h"
#include "analysis/findings.h"

enum { HL_SUMMARY_HOTSPOTS = 10, HL_SUMMARY_REGIONS = 5 };

/* A function's own work, or a call into MPI, OpenMP or a lock from one function. */
struct hl_hotspot {
    hl_id function;
    hl_id caller; /* the function that made the call; HL_NONE for work, or if it is unknown */
    enum hl_activity activity;
    hl_id line;                 /* the hottest one; of a call, in the caller. May be HL_NONE */
    const struct hl_loop *loop; /* the one that holds most of the function's time, or nullptr */
    uint64_t hits, weight;
    double share;
    struct hl_spread spread;
};

struct hl_rank_summary {
    uint32_t number;
    uint64_t by_activity[HL_ACTIVITY_COUNT];
};

struct hl_region_summary {
    hl_id region;
    uint64_t entries, elapsed_ns; /* summed over threads */
    uint64_t weight;              /* sampled in it and in the regions inside it */
};

/* How far the figures can be trusted, and what could not be recorded. */
struct hl_trust {
    double rate_hz;      /* samples per sampled CPU second; 0 with an event */
    double share_error;  /* every hotspot's share is good to this, 19 times out of 20 */
    double whole_stacks; /* the fraction of samples whose stack is whole */
    uint64_t hits_by_end[HL_STACK_END_COUNT];
    uint64_t lost_hits;
    uint64_t unsampled_ns, paused_weight;
    uint64_t own_ns;  /* hotline's cost in the program */
    double own_share; /* of cpu_ns */
};

/* Each is 0 where the CPU did not count it. */
struct hl_counters {
    uint64_t cycles, instructions;
    double instructions_per_cycle, retiring_share;
};

struct hl_summary {
    const char *program; /* "lmp"; "ocean + air" for several; "cc1 + as + 3 more" */
    const char *command; /* of the busiest program, quoted for a shell */
    const char *host, *cpu_model, *kernel; /* where it ran; "" if unknown */
    uint32_t host_count;
    uint64_t start_unix_ns, result_bytes;

    /* These describe the model's processes from start to end, even if it is narrowed. */
    uint64_t elapsed_ns;
    uint64_t cpu_ns, user_ns, system_ns; /* a killed process has time that is in neither part */
    uint64_t off_cpu_ns;                 /* how long the working threads lived without running */
    uint64_t peak_rss_bytes;             /* of the largest process */
    uint32_t peak_rss_rank;
    uint32_t process_count;
    uint64_t thread_count;     /* ever started, with the helpers of libraries */
    uint32_t threads_per_rank; /* the most that one process kept working: "2 ranks x 4 threads" */
    uint32_t core_count;       /* that the job was allowed, on all hosts; 0 if unknown */
    double cores_busy;         /* on average: cpu_ns / elapsed_ns */
    double cores_working;      /* the same without MPI, OpenMP and locks */
    bool uses_mpi;

    /* These follow the filters. */
    uint64_t by_activity[HL_ACTIVITY_COUNT]; /* [HL_ACTIVITY_BLOCKED] is not part of the weight */
    uint64_t spinning, overhead;             /* with work, these two add up to the weight */
    struct hl_spread activity_spread[HL_ACTIVITY_COUNT];
    HL_VECTOR(struct hl_rank_summary) ranks;     /* one for each of the model's */
    HL_VECTOR(struct hl_hotspot) hotspots;       /* the heaviest first */
    HL_VECTOR(struct hl_hotspot) blocked_spots;  /* under --wall; shares are of blocked_weight */
    HL_VECTOR(struct hl_region_summary) regions; /* the longest first */
    uint64_t floating_weight;                    /* work in floating-point arithmetic */
    double vectorised_share; /* of that; negative if there are too few samples to tell */

    struct hl_counters counters;
    struct hl_trust trust;
    struct hl_findings findings;

    const char *verdict;      /* "Compute-bound and balanced. Start with PairLJCut::compute." */
    const char *next_command; /* "hotline annotate residual hotline-stencil-001" */
    struct hl_strings strings;
};

/* MODEL was loaded with HL_LOAD_NAMES, and must outlive the summary. Time and memory are linear
 * in the model's size. */
struct hl_summary *hl_summarise(const struct hl_model *model);
void hl_summary_free(struct hl_summary *summary);

#endif

/* Compares the work of a crew: the ranks of a job, or the threads of an OpenMP team. */
#ifndef HL_ANALYSIS_FINDINGS_IMBALANCE_H
#define HL_ANALYSIS_FINDINGS_IMBALANCE_H

#include "analysis/findings/finders.h"

/* A rank or a thread. Times are nanoseconds. */
struct hl_worker {
    uint32_t number;
    struct hl_range samples; /* its work is among these, */
    double scale;            /* where each weight counts this much */
    struct hl_range waits;   /* and its waiting among these */
    double work, cpu;
    uint64_t hits; /* in `cpu` */
};

/* Which work is compared, by whether it lies in an OpenMP region. */
enum hl_work_kind { HL_ALL_WORK, HL_PARALLEL_WORK, HL_SERIAL_WORK };

struct hl_crew {
    const struct hl_totals *totals;
    const char *noun; /* "rank" or "thread" */
    enum hl_activity waiting;
    enum hl_work_kind kind;
    hl_id function; /* only its work is compared; or HL_NONE */
    HL_VECTOR(struct hl_worker) workers;
};

/* Of the workers' times. The heavy ones are those above `divide`. */
struct hl_imbalance {
    double saving; /* from even work: the most less the mean */
    double share;  /* that, of the busiest worker's CPU time */
    double divide, heavy_mean, light_mean;
};

/* False if the work is even, for all that the samples can tell and that matters. */
bool hl_measure_imbalance(const struct hl_crew *crew, struct hl_imbalance *imbalance);

/* Whether the light workers were seen to wait for a good part of the time that they had left. */
bool hl_light_workers_wait(const struct hl_crew *crew, const struct hl_imbalance *imbalance);

/* Adds a finding of KIND that says who works more and where, where the others wait, and what even
 * work would save on CORES cores. SCOPE, such as "On rank 2", starts the headline unless nullptr.
 */
struct hl_finding *hl_report_imbalance(const struct hl_crew *crew,
                                       const struct hl_imbalance *imbalance,
                                       enum hl_finding_kind kind, const char *scope, double cores,
                                       struct hl_findings *findings);

#endif

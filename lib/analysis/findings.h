/* What the samples say is wrong with a job, each with its evidence. To show a finding, print:
 *
 *     1. HEADLINE
 *        DETAIL
 *          the source of its evidence, where `quoted` is set, with the note beside the last line
 *        ADVICE
 */
#ifndef HL_ANALYSIS_FINDINGS_H
#define HL_ANALYSIS_FINDINGS_H

#include "analysis/model.h"

enum hl_finding_kind {
    HL_FINDING_RANK_IMBALANCE,
    HL_FINDING_THREAD_IMBALANCE,
    HL_FINDING_SCALAR_LOOP,
    HL_FINDING_SHARED_CORES,
    HL_FINDING_NO_DEBUG_INFO,
};

/* A place in the code that bears a finding out. */
struct hl_evidence {
    const char *role; /* "extra work", "waiting", "scalar loop" */
    hl_id function;   /* the user's: for waiting, the one that made the call */
    hl_id module;     /* its symbols have the source */
    const char *file; /* nullptr if unknown */
    uint32_t first_line, last_line;
    uint64_t weight;  /* of the extra work, the waiting or the loop, for each rank or thread */
    const char *note; /* "subss, mulss, addss: one number at a time"; may be nullptr */
    bool quoted;      /* worth its lines in a summary that must fit a screen */
};

enum { HL_MAX_EVIDENCE = 4 };

/* The texts are whole sentences, not wrapped, and may hold users' names. */
struct hl_finding {
    enum hl_finding_kind kind;
    const char *headline;
    const char *detail, *advice; /* may be nullptr */
    struct hl_evidence evidence[HL_MAX_EVIDENCE];
    size_t evidence_count;
    const char *ranks; /* those that it is about, as --rank takes them; or nullptr */
    hl_id module;      /* of HL_FINDING_NO_DEBUG_INFO; else HL_NONE */
    double share;      /* of the job's time that is at stake */
    double saving_s, saving_core_hours; /* from even work, at most; else 0 */
};

/* The weightiest first, and missing debug information last. */
struct hl_findings {
    HL_VECTOR(struct hl_finding) list;
    struct hl_strings strings;
};

/* Adds those of HL_FINDING_NO_DEBUG_INFO, which need no summary. FINDINGS may be zeroed. */
void hl_find_missing_debug_info(const struct hl_model *model, struct hl_findings *findings);

void hl_findings_free(struct hl_findings *findings);

/* "rank-imbalance", "thread-imbalance", "scalar-loop", "shared-cores" or "no-debug-info". */
const char *hl_finding_kind_name(enum hl_finding_kind kind);

#endif

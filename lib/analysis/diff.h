/* What changed between two runs, and whether it is more than noise. */
#ifndef HL_ANALYSIS_DIFF_H
#define HL_ANALYSIS_DIFF_H

#include "analysis/table.h"
#include "base/error.h"

enum hl_side { HL_BEFORE, HL_AFTER };

/* Shared caches, clock boost and the layout of memory easily change a run's speed this much. */
static constexpr double HL_USUAL_VARIATION = 0.10;

struct hl_diff_options {
    enum hl_table_kind by;   /* HL_BY_FUNCTION, HL_BY_LINE or HL_BY_LOOP */
    enum hl_measure measure; /* what is compared */
    bool internals;
    double variation; /* how much two runs may differ anyway, as 0.1; see hl_usual_variation */
};

/* Weights are summed over ranks. */
struct hl_change {
    /* By side: the heaviest of the table's rows that stand for this code, or nullptr if none does.
     */
    const struct hl_row *rows[2];
    struct hl_amount amounts[2];
    double change; /* after less before */
    /* What sampling and the options' variation can explain. The sampling part is so wide that a
     * whole table has one false alarm in a hundred comparisons. */
    double noise;
    bool significant;
};

/* The side whose row names CHANGE: the later one, unless the code is gone. */
static inline enum hl_side hl_naming_side(const struct hl_change *change)
{
    return change->rows[HL_AFTER] ? HL_AFTER : HL_BEFORE;
}

struct hl_diff {
    struct hl_table tables[2]; /* by side */
    struct hl_diff_options options;
    double sigmas;          /* the standard errors in the sampling part of each noise */
    struct hl_change whole; /* it has no rows, and includes CPU time without samples */
    HL_VECTOR(struct hl_change) changes; /* significant ones first, then the largest first */
};

/* Whether the same binaries ran the same command. */
bool hl_is_rerun(const struct hl_model *before, const struct hl_model *after);

/* One run of each cannot show how the machine's speed varies, so this is an allowance. It is wider
 * for a rerun, as then little else can have changed. */
double hl_usual_variation(const struct hl_model *before, const struct hl_model *after);

/* Functions are paired by name; lines and loops by their function and their source text or else
 * their place in it, so a rebuild may move them. Fails if the models count different events. */
bool hl_diff_of(const struct hl_model *before, const struct hl_model *after,
                struct hl_diff_options options, struct hl_diff *diff, struct hl_error *error);
void hl_diff_free(struct hl_diff *diff);

/* By function of MODEL: the text, kept in STRINGS, by which it is paired with those of OTHER. The
 * caller frees the array. */
const char **hl_diff_keys(const struct hl_model *model, const struct hl_model *other,
                          struct hl_strings *strings);

#endif

#include "analysis/diff.h"

#include "analysis/pairing.h"

#include <libiberty/libiberty.h>
#include <math.h>
#include <string.h>

static const double FALSE_ALARMS = 0.01;

/* Where no code has changed, a difference is more likely the machine's. */
static const double VARIATION_OF_A_RERUN = 0.25;

static bool same_bytes(struct hl_bytes a, struct hl_bytes b)
{
    return a.size == b.size && (!a.size || memcmp(a.at, b.at, a.size) == 0);
}

bool hl_is_rerun(const struct hl_model *before, const struct hl_model *after)
{
    if (before->rank_count != after->rank_count ||
        !same_bytes(before->processes.at[0].notes[HL_NOTE_COMMAND],
                    after->processes.at[0].notes[HL_NOTE_COMMAND]))
        return false;
    HL_EACH(old, before->modules)
        HL_EACH(new, after->modules)
            if (strcmp(old->name, new->name) == 0 && !hl_has_binary(after, old))
                return false;
    return true;
}

double hl_usual_variation(const struct hl_model *before, const struct hl_model *after)
{
    return hl_is_rerun(before, after) ? VARIATION_OF_A_RERUN : HL_USUAL_VARIATION;
}

/* So many standard errors are passed, in any of COUNT comparisons, with the chance FALSE_ALARMS. */
static double sigmas_for(size_t count)
{
    double sigmas = 2;

    while (erfc(sigmas / M_SQRT2) * (double)count > FALSE_ALARMS)
        sigmas += 0.01;
    return sigmas;
}

static double weight_per_hit(struct hl_amount amount)
{
    return amount.hits ? (double)amount.weight / (double)amount.hits : 0;
}

/* Samples share out a whole that the CPU clock gives exactly, so a row that has nearly all of them
 * is nearly exact. That does not hold of events, or of what a filter leaves. */
static double variance(const struct hl_diff *diff, const struct hl_change *change,
                       enum hl_side side)
{
    const struct hl_model *model = diff->tables[side].model;
    struct hl_amount amount = change->amounts[side], whole = diff->whole.amounts[side];
    bool whole_is_exact =
        !model->narrowed && !model->event && !hl_measure_is_blocked(diff->options.measure);
    double period = fmax(fmax(weight_per_hit(amount), weight_per_hit(whole)),
                         (double)model->processes.at[0].record.period);
    double rest =
        whole_is_exact && whole.weight ? 1 - (double)amount.weight / (double)whole.weight : 1;

    /* The one sample more keeps rows with none, or with all, from looking certain. */
    return period * ((double)amount.weight * fmax(rest, 0) + period);
}

/* Time spent waiting is the difference between others' work, and varies as much as all of that. */
static void judge(const struct hl_diff *diff, struct hl_change *change, bool is_waiting)
{
    double before = (double)change->amounts[HL_BEFORE].weight,
           after = (double)change->amounts[HL_AFTER].weight;

    const struct hl_amount *varying = is_waiting ? diff->whole.amounts : change->amounts;

    change->change = after - before;
    change->noise =
        diff->sigmas * sqrt(variance(diff, change, HL_BEFORE) + variance(diff, change, HL_AFTER)) +
        diff->options.variation *
            (double)HL_MIN(varying[HL_BEFORE].weight, varying[HL_AFTER].weight);
    change->significant = fabs(change->change) > change->noise;
}

static void judge_rows(struct hl_diff *diff)
{
    bool *waits[2]; /* by side and function */

    for (enum hl_side side = HL_BEFORE; side <= HL_AFTER; side++) {
        const struct hl_model *model = diff->tables[side].model;
        waits[side] = xcalloc(model->functions.count, sizeof(bool));
        for (hl_id stack = 0; stack < model->stacks.count; stack++)
            if (model->stacks.at[stack].activity != HL_ACTIVITY_WORK)
                waits[side][hl_stack_call(model, stack)] = true;
    }
    HL_EACH(change, diff->changes) {
        enum hl_side side = hl_naming_side(change);
        judge(diff, change, waits[side][change->rows[side]->function]);
    }
    free(waits[HL_BEFORE]);
    free(waits[HL_AFTER]);
}

static int compare_changes(const void *first, const void *second)
{
    const struct hl_change *a = first, *b = second;
    int order = HL_COMPARE(b->significant, a->significant);

    if (!order)
        order = HL_COMPARE(fabs(b->change), fabs(a->change));
    for (enum hl_side side = HL_BEFORE; side <= HL_AFTER && !order; side++)
        order = HL_COMPARE((uintptr_t)a->rows[side], (uintptr_t)b->rows[side]);
    return order;
}

/* CPU time without samples is part of it: a program can get slower there too. */
static struct hl_amount whole_of(const struct hl_model *model, enum hl_measure measure)
{
    struct hl_amount whole = {model->hits, model->weight};

    if (hl_measure_is_blocked(measure))
        return (struct hl_amount){model->blocked_hits, model->blocked_weight};
    HL_EACH(process, model->processes)
        whole.weight += process->unsampled_ns;
    return whole;
}

static const char *unit_of(const struct hl_model *model)
{
    return model->event ? model->event : "CPU time";
}

bool hl_diff_of(const struct hl_model *before, const struct hl_model *after,
                struct hl_diff_options options, struct hl_diff *diff, struct hl_error *error)
{
    const struct hl_model *models[] = {[HL_BEFORE] = before, [HL_AFTER] = after};

    if (strcmp(unit_of(before), unit_of(after)) != 0)
        return hl_fail(error, "%s has %s but %s has %s; they cannot be compared", before->path,
                       unit_of(before), after->path, unit_of(after));
    *diff = (struct hl_diff){.options = options};
    for (enum hl_side side = HL_BEFORE; side <= HL_AFTER; side++) {
        const struct hl_model *model = models[side];
        diff->tables[side] =
            hl_table_of(model, (struct hl_table_options){.by = options.by,
                                                         .measure = options.measure,
                                                         .internals = options.internals});
        diff->whole.amounts[side] = whole_of(model, options.measure);
    }
    hl_pair_rows(diff);
    diff->sigmas = sigmas_for(1);
    judge(diff, &diff->whole, false);
    diff->sigmas = sigmas_for(diff->changes.count);
    judge_rows(diff);
    HL_SORT(diff->changes, compare_changes);
    return true;
}

void hl_diff_free(struct hl_diff *diff)
{
    free(diff->tables[HL_BEFORE].rows.at);
    free(diff->tables[HL_AFTER].rows.at);
    free(diff->changes.at);
}

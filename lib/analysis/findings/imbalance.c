#include "analysis/findings/imbalance.h"

#include "analysis/roles.h"
#include "base/clock.h"
#include "base/figures.h"

#include <ctype.h>
#include <libiberty/libiberty.h>
#include <math.h>

/* Equal work takes unequal time on a shared or throttled core, by nearly this much. */
static constexpr double least_saving_share = 0.1;

/* Polling on too few cores swells the CPU time. A saving that is this part of the work is
 * reported from a smaller share. */
static constexpr double gross_saving_part = 0.25;
static constexpr double least_gross_saving_share = 0.02;

static constexpr double least_saving_ns = 20 * HL_NS_PER_MS;

/* Standard errors, beyond those that the largest of so many workers has by chance. */
static constexpr double safety_margin = 2.5;

/* A function or a wait is named if it explains this part of the gap between heavy and light. */
static constexpr double least_explained_part = 0.1;

enum { NAMED_FUNCTIONS = 2, LEAST_WAITING_HITS = 3, SECONDS_PER_HOUR = 3600 };

/* The CPU time is exact: only its split into work and the rest is sampled. On a busy
 * machine a thread misses ticks, and the next sample gets all their weight: that adds to the error.
 */
static double variance_of(const struct hl_worker *worker, double intended_period)
{
    double part = fmin(hl_fraction(worker->work, worker->cpu), 1);
    double period = hl_fraction(worker->cpu, (double)worker->hits);
    double lumpiness = fmax(1, hl_fraction(period, intended_period));

    return ((double)worker->hits * part * (1 - part) + 1) * period * period * lumpiness;
}

static void divide_crew(const struct hl_crew *crew, struct hl_imbalance *imbalance)
{
    double sums[2] = {}, counts[2] = {};

    HL_EACH(worker, crew->workers) {
        sums[worker->work > imbalance->divide] += worker->work;
        counts[worker->work > imbalance->divide]++;
    }
    imbalance->light_mean = hl_fraction(sums[false], counts[false]);
    imbalance->heavy_mean = hl_fraction(sums[true], counts[true]);
}

bool hl_measure_imbalance(const struct hl_crew *crew, struct hl_imbalance *imbalance)
{
    double count = (double)crew->workers.count, mean = 0, most = 0, most_cpu = 0, variance = 0;
    double period = (double)crew->totals->model->processes.at[0].record.period;

    if (count < 2)
        return false;
    HL_EACH(worker, crew->workers) {
        mean += worker->work / count;
        variance += variance_of(worker, period) / count;
        most = fmax(most, worker->work);
        most_cpu = fmax(most_cpu, worker->cpu);
    }
    double saving = most - mean;
    double error = sqrt(variance * (count - 1) / count);

    *imbalance = (struct hl_imbalance){
        .saving = saving, .share = hl_fraction(saving, most_cpu), .divide = mean + saving / 2};
    divide_crew(crew, imbalance);
    double least_share =
        saving >= gross_saving_part * most ? least_gross_saving_share : least_saving_share;
    return imbalance->share >= least_share && saving >= least_saving_ns &&
           saving > (sqrt(2 * log(count)) + safety_margin) * error;
}

static bool is_compared_work(const struct hl_crew *crew, const struct hl_sample *sample)
{
    const struct hl_model *model = crew->totals->model;

    return hl_sample_activity(model, sample) == HL_ACTIVITY_WORK &&
           (crew->kind == HL_ALL_WORK ||
            crew->totals->stacks[sample->stack].in_openmp == (crew->kind == HL_PARALLEL_WORK)) &&
           (crew->function == HL_NONE || crew->function == hl_stack_function(model, sample->stack));
}

/* Returns, by stack, how much longer a heavy worker works there than a light one; and for a stack
 * that waits, how much longer a light one waits. */
static double *excess_by_stack(const struct hl_crew *crew, const struct hl_imbalance *imbalance)
{
    const struct hl_model *model = crew->totals->model;
    double *excess = xcalloc(model->stacks.count, sizeof *excess);
    double heavy_count = 0;

    HL_EACH(worker, crew->workers)
        heavy_count += worker->work > imbalance->divide;
    HL_EACH(worker, crew->workers) {
        double part = worker->work > imbalance->divide
                          ? 1 / heavy_count
                          : -1 / ((double)crew->workers.count - heavy_count);
        HL_EACH_IN(sample, model->samples, worker->samples)
            if (is_compared_work(crew, sample))
                excess[sample->stack] += part * worker->scale * (double)sample->weight;
        HL_EACH_IN(sample, model->samples, worker->waits)
            if (model->stacks.at[sample->stack].activity == crew->waiting)
                excess[sample->stack] -= part * (double)sample->weight;
    }
    return excess;
}

static hl_id largest(const double *figures, size_t count)
{
    hl_id found = 0;

    for (hl_id id = 1; id < count; id++)
        if (figures[id] > figures[found])
            found = id;
    return found;
}

struct wait {
    hl_id call, line; /* the line may be HL_NONE */
    double excess;
};

static struct wait longest_wait(const struct hl_crew *crew, const double *excess)
{
    const struct hl_model *model = crew->totals->model;
    HL_VECTOR(struct wait) waits = {};
    struct wait longest = {HL_NONE, HL_NONE, 0};
    struct hl_map ids = {};

    for (hl_id stack = 0; stack < model->stacks.count; stack++) {
        if (excess[stack] == 0 || model->stacks.at[stack].activity != crew->waiting)
            continue;
        struct wait wait = {hl_stack_call(model, stack), hl_stack_calling_line(model, stack), 0};
        hl_id *id = hl_map_slot(&ids, wait.call, wait.line);
        if (*id == HL_NONE) {
            *id = (hl_id)waits.count;
            HL_PUSH(waits, wait);
        }
        waits.at[*id].excess += excess[stack];
    }
    HL_EACH(wait, waits)
        if (wait->excess > longest.excess)
            longest = *wait;
    hl_map_free(&ids);
    free(waits.at);
    return longest;
}

static double gap_of(const struct hl_imbalance *imbalance)
{
    return imbalance->heavy_mean - imbalance->light_mean;
}

bool hl_light_workers_wait(const struct hl_crew *crew, const struct hl_imbalance *imbalance)
{
    double *excess = excess_by_stack(crew, imbalance);
    bool seen = longest_wait(crew, excess).excess >= gap_of(imbalance) / 3;

    free(excess);
    return seen;
}

static struct hl_figure show_ns(double nanoseconds)
{
    return hl_show_seconds(nanoseconds / HL_NS_PER_S);
}

/* Adds LINE to the evidence of FINDING, and returns its place: "residual, stencil.f90:45". */
static const char *cite(const struct hl_model *model, hl_id line_id, struct hl_evidence evidence,
                        struct hl_finding *finding, struct hl_strings *strings)
{
    const struct hl_line *line = &model->lines.at[line_id];
    const char *name = hl_function_title(strings, model, line->function);

    evidence.function = line->function;
    evidence.module = model->functions.at[line->function].module;
    evidence.file = line->file;
    evidence.first_line = evidence.last_line = line->number;
    finding->evidence[finding->evidence_count++] = evidence;
    if (!line->file || !line->number)
        return name;
    return hl_intern_format(strings, "%s, %s:%u", name, lbasename(line->file), line->number);
}

static hl_id heaviest_line_of(const struct hl_model *model, hl_id function, const double *by_line)
{
    hl_id found = HL_NONE;

    for (hl_id line = 0; line < model->lines.count; line++)
        if (model->lines.at[line].function == function &&
            (found == HL_NONE || by_line[line] > by_line[found]))
            found = line;
    return found;
}

/* " (+1.08 s in residual, stencil.f90:45; +0.29 s in sweep, stencil.f90:31)", or "". */
static const char *describe_extra_work(const struct hl_model *model, const double *excess,
                                       double gap, struct hl_finding *finding,
                                       struct hl_strings *strings)
{
    double *by_line = xcalloc(model->lines.count, sizeof *by_line);
    double *by_function = xcalloc(model->functions.count, sizeof *by_function);
    const char *text = "";

    for (hl_id stack = 0; stack < model->stacks.count; stack++) {
        if (excess[stack] != 0 && model->stacks.at[stack].activity == HL_ACTIVITY_WORK) {
            hl_id line = hl_users_line(model, stack);
            by_line[line] += excess[stack];
            by_function[model->lines.at[line].function] += excess[stack];
        }
    }
    for (int i = 0; i < NAMED_FUNCTIONS; i++) {
        hl_id function = largest(by_function, model->functions.count);
        double extra = by_function[function];
        if (extra < least_explained_part * gap)
            break;
        const char *place =
            cite(model, heaviest_line_of(model, function, by_line),
                 (struct hl_evidence){"extra work", .weight = (uint64_t)extra}, finding, strings);
        text = hl_intern_format(strings, "%s%s+%s in %s", text, i ? "; " : "", show_ns(extra).text,
                                place);
        by_function[function] = 0;
    }
    free(by_function);
    free(by_line);
    return *text ? hl_intern_format(strings, " (%s)", text) : text;
}

/* "Rank 0 waits 1.39 s in MPI_Allreduce (stencil, stencil.f90:79). ", or "". */
static const char *describe_wait(const struct hl_crew *crew, const double *excess, double gap,
                                 const char *subject, struct hl_finding *finding,
                                 struct hl_strings *strings)
{
    const struct hl_model *model = crew->totals->model;
    struct wait wait = longest_wait(crew, excess);
    struct hl_evidence evidence = {"waiting", .weight = (uint64_t)wait.excess, .quoted = true};
    const char *place = "";

    /* One that yields its core while it waits has few samples there. */
    double period = hl_fraction((double)model->weight, (double)model->hits);
    if (wait.excess < fmin(least_explained_part * gap, LEAST_WAITING_HITS * period))
        return "";
    if (wait.line != HL_NONE)
        place =
            hl_intern_format(strings, " (%s)", cite(model, wait.line, evidence, finding, strings));
    return hl_intern_format(strings, "%c%s %s in %s%s. ", toupper(*subject), subject + 1,
                            show_ns(wait.excess).text, model->functions.at[wait.call].short_name,
                            place);
}

static const char *describe_ratio(const struct hl_imbalance *imbalance, struct hl_strings *strings)
{
    double ratio = hl_fraction(imbalance->heavy_mean, imbalance->light_mean);

    /* Beyond this, the light side is a few stray samples. */
    if (ratio == 0 || ratio > 20)
        return hl_intern_format(strings, "%s longer than", show_ns(gap_of(imbalance)).text);
    return hl_intern_format(strings, "%.1fx as long as", ratio);
}

static const char *describe_saving(const struct hl_finding *finding, struct hl_strings *strings)
{
    double hours = finding->saving_core_hours;
    int decimals = hours >= 10 ? 0 : 1 - (int)floor(log10(hours));

    return hl_intern_format(strings, "Even work would save up to %s (%.0f%%), or %.*f core-hours.",
                            hl_show_seconds(finding->saving_s).text, 100 * finding->share, decimals,
                            hours);
}

struct hl_finding *hl_report_imbalance(const struct hl_crew *crew,
                                       const struct hl_imbalance *imbalance,
                                       enum hl_finding_kind kind, const char *scope, double cores,
                                       struct hl_findings *findings)
{
    struct hl_strings *strings = &findings->strings;
    struct hl_finding *finding = hl_add_finding(findings, kind, imbalance->share);
    double *excess = excess_by_stack(crew, imbalance), gap = gap_of(imbalance);
    hl_numbers heavy = {}, light = {};

    HL_EACH(worker, crew->workers) {
        hl_numbers *side = worker->work > imbalance->divide ? &heavy : &light;
        HL_PUSH(*side, worker->number);
    }
    const char *heavy_name = hl_name_numbers(strings, crew->noun, &heavy);
    const char *light_name = hl_name_numbers(strings, crew->noun, &light);
    const char *subject =
        scope ? hl_intern_format(strings, "%s, %s", scope, heavy_name) : heavy_name;
    const char *waiters =
        hl_intern_format(strings, "%s %s", light_name, light.count > 1 ? "each wait" : "waits");

    finding->saving_s = imbalance->saving / HL_NS_PER_S;
    finding->saving_core_hours = finding->saving_s * cores / SECONDS_PER_HOUR;
    finding->headline =
        hl_intern_format(strings, "%c%s compute%s %s %s%s%s.", toupper(*subject), subject + 1,
                         heavy.count > 1 ? "" : "s", describe_ratio(imbalance, strings), light_name,
                         crew->function == HL_NONE ? "" : " in one phase",
                         describe_extra_work(crew->totals->model, excess, gap, finding, strings));
    finding->detail = hl_intern_format(strings, "%s%s",
                                       describe_wait(crew, excess, gap, waiters, finding, strings),
                                       describe_saving(finding, strings));
    if (kind == HL_FINDING_RANK_IMBALANCE)
        finding->ranks = hl_list_numbers(strings, &heavy);
    free(heavy.at);
    free(light.at);
    free(excess);
    return finding;
}

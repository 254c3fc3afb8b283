/* Findings about the code itself: hot scalar loops, and hot modules without debug information. */
#include "analysis/findings/finders.h"

#include "analysis/table.h"
#include "base/figures.h"

#include <libiberty/libiberty.h>
#include <string.h>

enum { MAX_LOOPS = 2, MAX_MODULES = 3, LEAST_LOOP_HITS = 10 };

/* A loop is judged by its part of the work, as waiting for it does not make it matter less. */
static constexpr double least_loop_part = 0.2;
static constexpr double least_loop_share = 0.02;
static constexpr double least_module_share = 0.05;

static struct hl_symbols *symbols_of(const struct hl_model *model, hl_id site)
{
    return model->modules.at[model->sites.at[site].module].symbols;
}

/* Compilers vectorise innermost loops only. */
static bool is_innermost(const struct hl_model *model, const struct hl_loop_total *total)
{
    const struct hl_code *code =
        hl_symbols_code(symbols_of(model, total->site), total->loop->start, nullptr);

    for (size_t i = 0; code && i < code->loop_count; i++)
        if (code->loops[i].parent == total->loop)
            return false;
    return true;
}

/* A stripped library is rarely the user's to change. */
static bool is_hot_and_scalar(const struct hl_model *model, const struct hl_loop_total *total,
                              uint64_t all_work)
{
    return total->loop->arithmetic.floating && !total->loop->arithmetic.vector_bits &&
           total->work.hits >= LEAST_LOOP_HITS &&
           (double)total->work.weight >= least_loop_part * (double)all_work &&
           (double)total->work.weight >= least_loop_share * (double)model->weight &&
           hl_symbols_state(symbols_of(model, total->site)) >= HL_SYMBOLS_NAMES &&
           is_innermost(model, total);
}

static const char *simd_directive(const char *file)
{
    const char *extension = file ? strrchr(file, '.') : nullptr;

    return extension && (extension[1] == 'f' || extension[1] == 'F') ? "!$omp simd"
                                                                     : "#pragma omp simd";
}

static void add_scalar_loop(const struct hl_model *model, const struct hl_loop_total *total,
                            struct hl_findings *findings)
{
    const struct hl_loop *loop = total->loop;
    struct hl_strings *strings = &findings->strings;
    hl_id function = hl_function_with_loop(model, total->site, total->loop);
    struct hl_finding *finding = hl_add_finding(findings, HL_FINDING_SCALAR_LOOP,
                                                (double)total->work.weight / (double)model->weight);

    finding->headline = hl_intern_format(
        strings, "A hot loop in %s is not vectorised: %s of the CPU time.",
        hl_function_title(strings, model, function), hl_show_share(finding->share).text);
    finding->advice =
        hl_intern_format(strings, "If reordering is safe: -O3 -march=native, or %s [reduction].",
                         simd_directive(loop->file));
    finding->evidence[finding->evidence_count++] = (struct hl_evidence){
        .role = "scalar loop",
        .function = function,
        .module = model->sites.at[total->site].module,
        .file = loop->file,
        .first_line = loop->first_line,
        .last_line = loop->last_line,
        .weight = total->work.weight / model->ranks.count,
        .note = hl_intern_format(strings, "%s: one number at a time", loop->mnemonics),
        .quoted = true,
    };
}

static int most_work_first(const void *a, const void *b)
{
    const struct hl_loop_total *first = a, *second = b;

    return HL_COMPARE(second->work.weight, first->work.weight);
}

void hl_find_scalar_loops(const struct hl_totals *totals, struct hl_summary *summary)
{
    HL_VECTOR(struct hl_loop_total) scalar = {};

    HL_EACH(total, totals->loops)
        if (is_hot_and_scalar(totals->model, total, summary->by_activity[HL_ACTIVITY_WORK]))
            HL_PUSH(scalar, *total);
    HL_SORT(scalar, most_work_first);
    for (size_t i = 0; i < scalar.count && i < MAX_LOOPS; i++)
        add_scalar_loop(totals->model, &scalar.at[i], &summary->findings);
    free(scalar.at);
}

void hl_find_missing_debug_info(const struct hl_model *model, struct hl_findings *findings)
{
    uint64_t *work = xcalloc(model->modules.count, sizeof *work);

    HL_EACH(sample, model->samples)
        if (hl_sample_activity(model, sample) == HL_ACTIVITY_WORK &&
            !model->lines.at[hl_stack_line(model, sample->stack)].number)
            work[model->sites.at[model->stacks.at[sample->stack].site].module] += sample->weight;
    for (int found = 0; found < MAX_MODULES && model->modules.count;) {
        hl_id hottest = 0;
        for (hl_id module = 1; module < model->modules.count; module++)
            if (work[module] > work[hottest])
                hottest = module;
        double share = hl_fraction((double)work[hottest], (double)model->weight);
        if (share < least_module_share)
            break;
        work[hottest] = 0;
        const char *advice = hl_symbols_advice(model->modules.at[hottest].symbols);
        if (!advice)
            continue;
        struct hl_finding *finding = hl_add_finding(findings, HL_FINDING_NO_DEBUG_INFO, share);
        finding->module = hottest;
        finding->headline =
            hl_intern_format(&findings->strings, "No source lines for %s of the samples: %s",
                             hl_show_share(share).text, advice);
        found++;
    }
    free(work);
}

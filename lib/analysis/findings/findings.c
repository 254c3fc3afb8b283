#include "analysis/findings/finders.h"

#include "analysis/find.h"

enum { RANGES_IN_A_SENTENCE = 4 };

const char *hl_finding_kind_name(enum hl_finding_kind kind)
{
    static const char *const names[] = {
        [HL_FINDING_RANK_IMBALANCE] = "rank-imbalance",
        [HL_FINDING_THREAD_IMBALANCE] = "thread-imbalance",
        [HL_FINDING_SCALAR_LOOP] = "scalar-loop",
        [HL_FINDING_SHARED_CORES] = "shared-cores",
        [HL_FINDING_NO_DEBUG_INFO] = "no-debug-info",
    };
    return names[kind];
}

struct hl_finding *hl_add_finding(struct hl_findings *findings, enum hl_finding_kind kind,
                                  double share)
{
    HL_PUSH(findings->list, (struct hl_finding){.kind = kind, .module = HL_NONE, .share = share});
    return &findings->list.at[findings->list.count - 1];
}

void hl_findings_free(struct hl_findings *findings)
{
    free(findings->list.at);
    hl_strings_free(&findings->strings);
}

const char *hl_function_title(struct hl_strings *strings, const struct hl_model *model,
                              hl_id function)
{
    return hl_intern_and_free(strings, hl_unique_name(model, function));
}

const char *hl_list_numbers(struct hl_strings *strings, hl_numbers *numbers)
{
    HL_SORT(*numbers, hl_compare_numbers);
    return hl_intern_and_free(strings, hl_number_list(numbers->at, numbers->count, 0));
}

const char *hl_name_numbers(struct hl_strings *strings, const char *noun, hl_numbers *numbers)
{
    HL_SORT(*numbers, hl_compare_numbers);
    return hl_intern_and_free(strings, hl_noun_with_numbers(noun, numbers, RANGES_IN_A_SENTENCE));
}

static int weightiest_first(const void *a, const void *b)
{
    const struct hl_finding *first = a, *second = b;
    int order = HL_COMPARE(first->kind == HL_FINDING_NO_DEBUG_INFO,
                           second->kind == HL_FINDING_NO_DEBUG_INFO);

    return order ? order : HL_COMPARE(second->share, first->share);
}

void hl_find_findings(const struct hl_totals *totals, struct hl_summary *summary)
{
    /* Counts of an event say nothing about where time is lost. */
    if (!totals->model->event) {
        hl_find_rank_imbalance(totals, summary);
        hl_find_thread_imbalance(totals, summary);
        hl_find_scalar_loops(totals, summary);
    }
    hl_find_shared_cores(totals, summary);
    hl_find_missing_debug_info(totals->model, &summary->findings);
    HL_SORT(summary->findings.list, weightiest_first);
}

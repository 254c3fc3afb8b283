/* The searches for findings, and what they share. */
#ifndef HL_ANALYSIS_FINDINGS_FINDERS_H
#define HL_ANALYSIS_FINDINGS_FINDERS_H

#include "analysis/summary.h"
#include "analysis/totals.h"
#include "base/number_list.h"

/* Fills in the findings of SUMMARY, whose figures are complete. */
void hl_find_findings(const struct hl_totals *totals, struct hl_summary *summary);

/* Each adds what it finds to SUMMARY. */
typedef void hl_finder(const struct hl_totals *totals, struct hl_summary *summary);

hl_finder hl_find_rank_imbalance;
hl_finder hl_find_thread_imbalance;
hl_finder hl_find_scalar_loops;
hl_finder hl_find_shared_cores;

/* Adds a finding without texts. The pointer is good until the next one is added. */
struct hl_finding *hl_add_finding(struct hl_findings *findings, enum hl_finding_kind kind,
                                  double share);

/* As the tables and the commands know it. */
const char *hl_function_title(struct hl_strings *strings, const struct hl_model *model,
                              hl_id function);

/* "rank 3" or "ranks 0-2,5" for the noun "rank", cut short if it is long. Sorts NUMBERS. */
const char *hl_name_numbers(struct hl_strings *strings, const char *noun, hl_numbers *numbers);

/* "0-2,5", in full. Sorts NUMBERS. */
const char *hl_list_numbers(struct hl_strings *strings, hl_numbers *numbers);

#endif

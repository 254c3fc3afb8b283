/* Wording of what the user should know about the input. */
#ifndef HL_ANALYSIS_LOAD_PROBLEMS_H
#define HL_ANALYSIS_LOAD_PROBLEMS_H

#include "analysis/model.h"
#include "base/number_list.h"

/* Does nothing if it repeats the problem before it. */
[[gnu::format(printf, 3, 4)]]
void hl_add_problem(struct hl_model *model, enum hl_problem_kind kind, const char *format, ...);

/* "rank 3" or "ranks 0-2,5", in the model's strings. RANKS ascend, and there is at least one. */
const char *hl_show_ranks(struct hl_model *model, const hl_numbers *ranks);

/* Sets `running` and `cut_short` in each process, and adds a problem for each kind of ending. */
void hl_judge_endings(struct hl_model *model);

/* Adds a problem for each module that the resolver could not find. */
void hl_mention_lost_modules(struct hl_model *model);

#endif

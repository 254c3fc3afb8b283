/* Decides, once for all views, what each stack is doing and how it folds. */
#ifndef HL_ANALYSIS_ACTIVITY_H
#define HL_ANALYSIS_ACTIVITY_H

#include "analysis/model.h"

/* Sets `activity` and `folded` in each stack, and adds the folded stacks. MODEL has names. */
void hl_classify_stacks(struct hl_model *model);

#endif

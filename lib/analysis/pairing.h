/* Decides which rows of two runs' tables stand for the same code. */
#ifndef HL_ANALYSIS_PAIRING_H
#define HL_ANALYSIS_PAIRING_H

#include "analysis/diff.h"

/* Adds a change, with its rows and amounts, for each piece of code in DIFF's tables. */
void hl_pair_rows(struct hl_diff *diff);

/* Whether MODEL ran the very build that MODULE, of another model, is. */
bool hl_has_binary(const struct hl_model *model, const struct hl_module *module);

#endif

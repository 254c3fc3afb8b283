/* The summary's words: what ran, the verdict and the next command. */
#ifndef HL_ANALYSIS_CAPTIONS_H
#define HL_ANALYSIS_CAPTIONS_H

#include "analysis/summary.h"

/* Fills in the strings of SUMMARY, whose figures and findings are complete. */
void hl_write_captions(const struct hl_model *model, struct hl_summary *summary);

#endif

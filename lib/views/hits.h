/* The pc_hits text: one row for each sampled instruction of a process. */
#ifndef HL_VIEWS_HITS_H
#define HL_VIEWS_HITS_H

#include "analysis/model.h"

#include <stdio.h>

/* Resolves every instruction of the sampled functions, for hl_print_hits with ALL. Says on stderr
 * if some of them cannot be listed. */
void hl_prepare_all_hits(const struct hl_model *model);

/* MODEL has names. ALL adds the instructions without hits of each sampled function. */
void hl_print_hits(FILE *stream, const struct hl_model *model, const struct hl_process *process,
                   bool all);

#endif

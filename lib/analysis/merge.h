/* Makes one profile of many, with the names of all their code. Memory follows the distinct code
 * and stacks, not the amount of input. */
#ifndef HL_ANALYSIS_MERGE_H
#define HL_ANALYSIS_MERGE_H

#include "analysis/merge/team.h"
#include "symbols/symbols.h"

struct hl_merge_request {
    char *const *paths; /* as for hl_model_load */
    size_t path_count;
    const char *output_path;
    const struct hl_symbol_options *symbols;
};

/* Every member of TEAM calls this and does a share of the work; the file is the same however many
 * they are. What is left out, and any failure, is said on stderr by one of them. */
bool hl_merge(const struct hl_merge_request *request, const struct hl_team *team);

#endif

/* What a merge has to learn besides copying: which code was sampled how often, and the symbols that
 * the profiles brought along. Ranks exchange this in the form of a profile. */
#ifndef HL_ANALYSIS_MERGE_CODE_H
#define HL_ANALYSIS_MERGE_CODE_H

#include "analysis/load/stacks.h"
#include "analysis/merge/team.h"
#include "format/reader.h"

/* Adds the part that READER has just read. */
void hl_collect_code(struct hl_stack_pool *pool, const struct hl_reader *reader);

/* Leaves what the whole team has collected in the leader's pool. */
void hl_reduce_code(struct hl_stack_pool *pool, const struct hl_team *team);

#endif

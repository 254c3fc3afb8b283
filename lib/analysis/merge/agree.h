/* The first half of a merge: the team comes to one plan, though each member reads only a share. */
#ifndef HL_ANALYSIS_MERGE_AGREE_H
#define HL_ANALYSIS_MERGE_AGREE_H

#include "analysis/load/plan.h"
#include "analysis/merge/team.h"

/* This member's share of COUNT things. The shares lie in order of rank. */
struct hl_range hl_team_share(const struct hl_team *team, size_t count);

/* Gives the others the leader's INPUTS. */
void hl_agree_on_inputs(struct hl_inputs *inputs, const struct hl_team *team);

/* Gives all members the settled plan. The leader's MODEL gets the problems. */
void hl_agree_on_plan(hl_plan *plan, const struct hl_inputs *inputs, struct hl_model *model,
                      const struct hl_team *team);

#endif

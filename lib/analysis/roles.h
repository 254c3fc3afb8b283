/* Which processes are the job's ranks, and which code is the user's. */
#ifndef HL_ANALYSIS_ROLES_H
#define HL_ANALYSIS_ROLES_H

#include "analysis/model.h"

/* Returns, by rank and to be freed, the process that is the rank itself, rather than a helper or a
 * step of the script around the job. If the script launched several jobs, all are of one. */
hl_id *hl_find_main_processes(const struct hl_model *model);

/* Whether MODULE is one of the system's libraries. */
bool hl_is_system_module(const struct hl_model *model, hl_id module);

/* The innermost line of STACK that the user wrote: that of the call to sin, not one in libm.
 * Without any, the innermost of all. */
hl_id hl_users_line(const struct hl_model *model, hl_id stack);

#endif

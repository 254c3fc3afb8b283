/* The variables that turn the profiler on in a job, on this node and on others. They are set in
 * this process, for its children to inherit. */
#ifndef HL_LAUNCH_ENVIRONMENT_H
#define HL_LAUNCH_ENVIRONMENT_H

#include "base/error.h"

#include <stdint.h>

/* Sets ENABLE_PROF and ENABLED_PROC, unless the user has. */
void hl_sample_all_ranks_by_default(void);

/* Adds the library to LD_PRELOAD, after what the user has there. */
bool hl_preload_library(struct hl_error *error);

/* Sends the profiles to FOLDER, an absolute path, and leaves them for this process to resolve. */
void hl_direct_profiles(const char *folder, uint64_t run_id);

/* Has the launchers that do not pass their whole environment to other nodes pass these variables.
 */
void hl_forward_variables(void);

#endif

/* The end of a run: who reports it, and when. */
#ifndef HL_LAUNCH_FINISH_H
#define HL_LAUNCH_FINISH_H

#include "launch/helper.h"
#include "launch/run.h"

struct hl_run {
    const struct hl_run_request *request;
    struct hl_job job; /* is_rank only if other ranks may share the folder */
    char *program;
    struct hl_folder folder;
    bool started; /* if not, the user has been told why */
};

/* Reports a run that this process has supervised alone. */
void hl_finish_alone(const struct hl_run *run);

/* The last rank to end reports. But a launcher kills all ranks when one fails, so a rank that has
 * failed does not return before there is a report, if need be of ranks that still run. */
void hl_finish_as_rank(const struct hl_run *run, int wait_status);

/* Starts a process outside the launcher's reach that reports if this one is killed, as all ranks
 * are at once after MPI_Abort. */
struct hl_helper hl_start_deputy(struct hl_run *run);

#endif

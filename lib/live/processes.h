/* Finds the processes of a running job on this node. */
#ifndef HL_LIVE_PROCESSES_H
#define HL_LIVE_PROCESSES_H

#include "base/vector.h"

#include <sys/types.h>

typedef HL_VECTOR(pid_t) hl_pids;

/* The user's own processes, at or below ROOT, that have the library loaded and are not launchers.
 * Parents come before their children. The caller frees .at. */
hl_pids hl_find_job_processes(pid_t root);

#endif

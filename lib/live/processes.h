/* Finds the processes of a running job on this node. */
#ifndef HL_LIVE_PROCESSES_H
#define HL_LIVE_PROCESSES_H

#include "base/error.h"
#include "base/vector.h"
#include "settings/launcher.h"

#include <sys/types.h>

typedef HL_VECTOR(pid_t) hl_pids;

/* 0 if TEXT is not a process id. */
pid_t hl_parse_pid(const char *text);

/* ROOT and all its descendants, parents first. The caller frees .at. */
hl_pids hl_family_of(pid_t root);

/* The user's own processes, at or below ROOT, that have the library loaded and are not launchers.
 * Parents come before their children. The caller frees .at. */
hl_pids hl_find_job_processes(pid_t root);

/* Why ROOT has no such process, in the manner of hl_error. Returns false. */
bool hl_explain_no_processes(pid_t root, struct hl_error *error);

/* The state letter of /proc/PID/stat; 0 if there is no such process. */
char hl_process_state(pid_t pid);

/* How well a thread would take a request; later is better. */
enum hl_readiness {
    HL_READY_NEVER,       /* it has ended, or has no handler any more */
    HL_READY_LATER,       /* it is stopped, deep in the kernel, or blocks the signal */
    HL_READY_ASLEEP,      /* its system call would fail with EINTR */
    HL_READY_RESTARTABLE, /* the kernel would restart its system call, unless that has a timeout */
    HL_READY_RUNNING,
};

struct hl_contact {
    pid_t thread;
    enum hl_readiness readiness;
    bool may_improve; /* another thread is HL_READY_LATER, as it is while in our handler */
};

/* The thread of PID that a request disturbs least. */
struct hl_contact hl_contact_in(pid_t pid);

/* What the launcher told PID. */
struct hl_job hl_job_of_process(pid_t pid);

#endif

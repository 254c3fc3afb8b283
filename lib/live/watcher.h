/* `hotline run --stuck-after`: prints the verdict of `hotline where` when a job stops moving. */
#ifndef HL_LIVE_WATCHER_H
#define HL_LIVE_WATCHER_H

#include <sys/types.h>

/* Forks a child that watches the processes at or below ROOT. It prints the verdict on stderr, once
 * each time that the job has stood still for SECONDS. It ignores the signals that a terminal or a
 * launcher sends to a process group, and ends with its parent. Returns its pid, or -1. */
pid_t hl_watcher_start(pid_t root, double seconds);

/* Ends the watcher and waits for it. Does nothing for -1. */
void hl_watcher_stop(pid_t watcher);

#endif

/* What /proc/PID/stat says of a process or thread. */
#ifndef HL_BASE_PROCESS_H
#define HL_BASE_PROCESS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct hl_process_status {
    char state; /* of the main thread: R, S, D, T, Z...; 0 if there is no such process */
    bool ended; /* all its threads have ended, and it only waits for its parent */
    pid_t parent;
    uint64_t start_ticks;
};

struct hl_process_status hl_process_status(pid_t pid);

#endif

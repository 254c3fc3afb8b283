/* Finds the run that a process belongs to from its ancestors, as the runtime sets no variable for
 * its children. Signal-safe, but it changes errno and takes a descriptor for a moment. */
#ifndef HL_SETTINGS_ANCESTRY_H
#define HL_SETTINGS_ANCESTRY_H

#include <stdbool.h>
#include <stdint.h>

/* A process with the runtime maps a memfd of one of these names. */
#define HL_MARK "hotline"
#define HL_LAUNCHER_MARK "hotline-launcher"

struct hl_process_status {
    char name[16];
    char state;
    int parent_pid, group, thread_count;
    uint64_t start_ticks;
    uint64_t caught_signals;
};

/* SIGNAL is not a real-time one. */
static inline bool hl_catches(const struct hl_process_status *status, int signal)
{
    return status->caught_signals >> (signal - 1) & 1;
}

/* Reads /proc/PID/stat. Returns false if there is no such process. */
bool hl_read_process_status(int pid, struct hl_process_status *status);

struct hl_ancestry {
    bool is_descendant; /* of a process with the runtime */
    /* Under hydra, a hash of the job's control port, which is the same on every node. Otherwise
     * it stands for the oldest ancestor with the runtime, or for the process itself. */
    uint64_t run_id;
};

struct hl_ancestry hl_ancestry_of(int pid);

#endif

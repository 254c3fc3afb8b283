/* What the runtime knows about its process. Settled at the start, as the program may later wipe its
 * arguments and environment or change its folder; fork and MPI_Init update it. */
#ifndef HL_RUNTIME_PROCESS_H
#define HL_RUNTIME_PROCESS_H

#include "runtime/os.h"
#include "settings/launcher.h"
#include "settings/settings.h"

#include <sys/utsname.h>

struct hl_process {
    int pid; /* 0 while this copy of the runtime is not active */
    int parent_pid;
    struct hl_settings settings;
    struct hl_job job;
    bool is_launcher;
    bool is_enabled; /* by ENABLED_PROC, and no launcher: it answers dump signals */
    bool is_sampled;
    bool is_mpi;
    bool is_descendant; /* of another process with the runtime */
    bool is_forked;
    bool adopts_orphans; /* it does, or the ancestor that forked it */
    bool owns_run_id;    /* no launcher or ancestor gave it one */
    long seccomp_mode;
    uint64_t run_id;
    uint64_t start_monotonic_ns, start_unix_ns, start_ticks;
    char **environment;    /* without LD_PRELOAD */
    const char *arguments; /* each followed by a NUL */
    size_t arguments_size;
    const char *executable, *folder;
    struct utsname system;
};

extern struct hl_process hl_process;

/* Fills in hl_process, and complains of bad settings. Returns false if memory is short. */
bool hl_process_learn(char **arguments, char **environment);

void hl_process_after_fork(void);

/* After MPI_Init, which knows the rank better than the launcher's variables do. */
void hl_process_become_rank(uint32_t rank, uint32_t rank_count);

/* The name of an empty mapping tells descendants and `hotline where` that the runtime is here. */
void hl_leave_mark(void);
void hl_remove_mark(void);

/* False while the runtime is not active, and in a child that shares our memory or bypassed the fork
 * handlers: such a caller must change nothing. Signal-safe. */
bool hl_is_our_process(void);

/* Nanoseconds since the start. Signal-safe. */
static inline uint64_t hl_now(void)
{
    return hl_monotonic_ns() - hl_process.start_monotonic_ns;
}

#endif

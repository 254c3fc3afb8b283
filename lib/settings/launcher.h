/* What launchers tell a process, and which programs are launchers. */
#ifndef HL_SETTINGS_LAUNCHER_H
#define HL_SETTINGS_LAUNCHER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hl_job {
    bool is_rank; /* a launcher started this process or an ancestor */
    uint32_t rank;
    uint32_t rank_count; /* 0 if unknown */
    uint64_t id; /* a hash that the job's ranks share; 0 if unknown, as under MPICH's hydra */
};

/* Knows Open MPI, PMIx, hydra, PALS, Flux and Slurm. A process outside any job is rank 0. */
struct hl_job hl_job_of(char *const *environment);

/* Whether the program at PATH only starts others. SKIP is HOTLINE_SKIP's value, or NULL: names to
 * add to the built-in list, `-name` to take one out, and `none` to empty it. */
bool hl_is_launcher(const char *path, const char *skip);

/* `hotline run` lists in this variable those that a launcher must pass on to other nodes. */
#define HL_FORWARDED_VARIABLES "HOTLINE_FORWARDED"

/* FNV-1a, for run and job ids. Start with HL_HASH_START. */
#define HL_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hl_hash_id(uint64_t hash, const void *bytes, size_t size);

#endif

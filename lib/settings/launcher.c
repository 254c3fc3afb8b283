#include "settings/launcher.h"

#include "settings/parse.h"

#include <string.h>

enum { MAX_COUNT_NAMES = 2, MAX_ID_NAMES = 3 };

/* The innermost launcher comes first: under mpirun, Slurm's variables describe the daemon. */
static const struct {
    const char *rank, *counts[MAX_COUNT_NAMES], *ids[MAX_ID_NAMES];
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK",
     {"OMPI_COMM_WORLD_SIZE"},
     {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "OMPI_MCA_orte_precondition_transports"}},
    {"PALS_RANKID", {"PMI_SIZE"}, {"PALS_APID"}},
    {"PMI_RANK", {"PMI_SIZE"}, {"PMI_JOBID", "FLUX_JOB_ID"}},
    {"PMI_ID", {"PMI_SIZE"}, {"PMI_PORT"}},
    {"FLUX_TASK_RANK", {"FLUX_JOB_SIZE"}, {"FLUX_JOB_ID"}},
    {"PMIX_RANK", {"SLURM_STEP_NUM_TASKS"}, {"PMIX_NAMESPACE"}},
    {"SLURM_PROCID", {"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"}, {"SLURM_JOB_ID", "SLURM_STEP_ID"}},
};

static const char launcher_names[] =
    "mpirun mpiexec mpiexec.hydra orterun orted prterun prte prted hydra_pmi_proxy oshrun "
    "hydra_bstrap_proxy srun salloc sbatch slurmstepd aprun palsd jsrun ibrun flux flux-shell "
    "ssh rsh sh bash dash ash zsh ksh mksh csh tcsh fish env numactl taskset hwloc-bind time "
    "timeout nice ionice nohup setsid stdbuf chrt setarch prlimit unshare nsenter setpriv chroot "
    "xargs sudo hotline";

uint64_t hl_hash_id(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static bool read_number(char *const *environment, const char *name, uint32_t *number)
{
    const char *text = name ? hl_variable(environment, name) : NULL;
    uint64_t value;

    if (!text || !hl_take_number(&text, &value) || *text || value > INT32_MAX)
        return false;
    *number = (uint32_t)value;
    return true;
}

static uint64_t hash_variables(char *const *environment, const char *const *names)
{
    uint64_t hash = HL_HASH_START;

    for (int i = 0; i < MAX_ID_NAMES && names[i]; i++) {
        const char *value = hl_variable(environment, names[i]);
        if (value)
            hash = hl_hash_id(hash, value, strlen(value) + 1);
    }
    return hash == HL_HASH_START ? 0 : hash;
}

/* A batch script has SLURM_PROCID=0 and the allocation's SLURM_NTASKS, but is no rank of a step. */
static bool is_batch_script(char *const *environment, const char *rank_name, uint32_t rank)
{
    uint32_t step;

    return rank == 0 && !strcmp(rank_name, "SLURM_PROCID") &&
           !read_number(environment, "SLURM_STEP_ID", &step);
}

struct hl_job hl_job_of(char *const *environment)
{
    struct hl_job job = {0};

    for (size_t i = 0; i < sizeof launchers / sizeof *launchers && !job.is_rank; i++) {
        job.is_rank = read_number(environment, launchers[i].rank, &job.rank) &&
                      !is_batch_script(environment, launchers[i].rank, job.rank);
        if (!job.is_rank)
            continue;
        if (!read_number(environment, launchers[i].counts[0], &job.rank_count))
            read_number(environment, launchers[i].counts[1], &job.rank_count);
        job.id = hash_variables(environment, launchers[i].ids);
    }
    return job;
}

/* Debian's alternatives add the MPI's name: mpirun.openmpi. */
static bool is_called(const char *name, struct hl_word word)
{
    if (strncmp(name, word.start, word.length) != 0)
        return false;
    name += word.length;
    return !*name || !strcmp(name, ".openmpi") || !strcmp(name, ".mpich");
}

static bool apply_list(const char *list, const char *name, bool is_launcher)
{
    struct hl_word word;

    while (list && hl_next_word(&list, &word)) {
        bool removes = *word.start == '-';
        if (removes || *word.start == '+')
            word = (struct hl_word){word.start + 1, word.length - 1};
        if (hl_word_is(word, "none"))
            is_launcher = false;
        else if (is_called(name, word))
            is_launcher = !removes;
    }
    return is_launcher;
}

bool hl_is_launcher(const char *path, const char *skip)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

    return apply_list(skip, name, apply_list(launcher_names, name, false));
}

#include "analysis/runtimes.h"

#include "base/intern.h"
#include "base/text.h"

#include <fnmatch.h>
#include <libiberty/safe-ctype.h>
#include <stdio.h>
#include <string.h>

/* A list of shell patterns. */
#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, nullptr})

static bool is_one_of(const char *name, const char *const *patterns)
{
    /* Most names fail on their first letter, which is much quicker to see. */
    for (; *patterns; patterns++)
        if ((**patterns == *name || **patterns == '*') && fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

enum hl_library hl_library_of_module(const char *name)
{
    if (is_one_of(name,
                  PATTERNS("libmpi[._-]*", "libmpich*", "libmpifort*", "libmpicxx*", "libmpigf.*",
                           "libfmpich*", "libopen-pal*", "libopen-rte*", "mca_*.so",
                           "libmca_common_*", "libpmix[.-]*", "libpmi.*", "libpmi2.*")))
        return HL_LIBRARY_MPI;
    if (is_one_of(name, PATTERNS("libgomp[.-]*", "libomp[.-]*", "libiomp5[.-]*", "libnvomp.*")))
        return HL_LIBRARY_OPENMP;
    if (is_one_of(name,
                  PATTERNS("libc.so*", "libc-2.*", "libpthread[.-]*", "librt[.-]*", "libdl[.-]*",
                           "ld-linux*", "ld-2.*", "libstdc++.*", "libc++.*", "libgcc_s.*")) ||
        strcmp(name, "[vdso]") == 0)
        return HL_LIBRARY_SYSTEM;
    return hl_starts_with(name, "libhotline") ? HL_LIBRARY_HOTLINE : HL_LIBRARY_OTHER;
}

enum hl_library hl_library_of_function(const char *name)
{
    if (is_one_of(name, PATTERNS("MPIR_*", "MPID_*", "MPIDI_*", "ompi_*", "opal_progress",
                                 "mca_pml_*", "mca_btl_*")))
        return HL_LIBRARY_MPI;
    if (is_one_of(name, PATTERNS("GOMP_*", "gomp_*", "__kmp*")))
        return HL_LIBRARY_OPENMP;
    if (is_one_of(name, PATTERNS("start_thread", "clone", "clone3", "__clone", "__clone3")))
        return HL_LIBRARY_SYSTEM;
    return HL_LIBRARY_OTHER;
}

static bool take_prefix(const char **name, const char *prefix)
{
    bool found = hl_starts_with(*name, prefix);

    *name += found ? strlen(prefix) : 0;
    return found;
}

static bool cut_suffix(char *name, const char *suffix)
{
    bool found = hl_ends_with(name, suffix);

    if (found)
        name[strlen(name) - strlen(suffix)] = '\0';
    return found;
}

bool hl_mpi_call_name(const char *name, char call[HL_MPI_CALL_SIZE])
{
    char lower[HL_MPI_CALL_SIZE - sizeof "_c"] = "";
    const char *stem = lower;

    take_prefix(&name, "__wrap_");
    if (strlen(name) >= sizeof lower)
        return false;
    for (size_t i = 0; name[i]; i++)
        lower[i] = TOLOWER(name[i]);
    while (cut_suffix(lower, "_")) {
    }

    bool large = cut_suffix(lower, "_large"); /* MPICH's f08 binding of MPI_Send_c */
    bool f08 = cut_suffix(lower, "_f08ts") || cut_suffix(lower, "_f08");
    bool fortran = cut_suffix(lower, "_f"), descriptor = cut_suffix(lower, "_cdesc");
    bool extension = take_prefix(&stem, "mpix_") || take_prefix(&stem, "pmpix_");
    bool entry = extension || take_prefix(&stem, "mpi_") || take_prefix(&stem, "pmpi_") ||
                 (fortran && take_prefix(&stem, "ompi_")) ||
                 (f08 && take_prefix(&stem, "pmpir_")) ||
                 (descriptor && take_prefix(&stem, "mpir_"));

    cut_suffix(lower, "_cptr");
    if (!entry || !ISALPHA(*stem) || stem[strspn(stem, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        return false;
    return snprintf(call, HL_MPI_CALL_SIZE, "MPI%s_%c%s%s", extension ? "X" : "", TOUPPER(*stem),
                    stem + 1, large ? "_c" : "") < HL_MPI_CALL_SIZE;
}

/* With its debug info, glibc has names like __GI___pthread_mutex_lock. */
static const char *without_glibc_prefix(const char *name)
{
    take_prefix(&name, "__GI_");
    name += strspn(name, "_");
    take_prefix(&name, "new_");
    return name;
}

const char *hl_lock_call_name(const char *name)
{
    const char *call = without_glibc_prefix(name);

    if (is_one_of(call,
                  PATTERNS("pthread_mutex_*lock", "pthread_rwlock_*lock", "pthread_spin_*lock",
                           "pthread_cond_*wait", "pthread_cond_signal", "pthread_cond_broadcast",
                           "pthread_barrier_wait", "pthread_join", "pthread_*join_np", "sem_wait",
                           "sem_timedwait", "sem_clockwait", "sem_trywait", "sem_post", "mtx_lock",
                           "mtx_timedlock", "mtx_trylock", "mtx_unlock", "cnd_wait",
                           "cnd_timedwait", "thrd_join")))
        return call;
    if (call != name &&
        is_one_of(call, PATTERNS("lll_*lock_wa*", "pthread_mutex_*lock_*", "pthread_*join_ex",
                                 "futex_abstimed_wait*", "sem_wait_slow*")))
        return "[lock]";
    return nullptr;
}

enum hl_openmp_role hl_openmp_role(const char *name)
{
    if (is_one_of(name, PATTERNS("*_nowait")))
        return HL_OPENMP_OTHER;
    if (is_one_of(name, PATTERNS("*critical*", "*atomic*", "*mutex*", "omp_*set_*lock*",
                                 "omp_test_*lock*", "__kmpc_*set_*lock", "__kmp_acquire_*")))
        return HL_OPENMP_LOCK;
    if (is_one_of(name, PATTERNS("*barrier*", "*wait*", "*_suspend*", "*_yield*", "GOMP_loop_end*",
                                 "GOMP_sections_end*", "GOMP_parallel_end", "GOMP_taskgroup_end",
                                 "GOMP_ordered_start", "gomp_team_end", "__kmpc_end_taskgroup",
                                 "__kmpc_ordered", "__kmp_join_call", "__kmp_internal_join")))
        return HL_OPENMP_WAIT;
    if (is_one_of(name, PATTERNS("GOMP_parallel*", "gomp_thread_start", "__kmpc_fork_call",
                                 "__kmp_launch_*")))
        return HL_OPENMP_TEAM;
    return HL_OPENMP_OTHER;
}

bool hl_openmp_calls_back(const char *name)
{
    return is_one_of(name, PATTERNS("GOMP_parallel*", "GOMP_task*", "GOMP_teams*",
                                    "gomp_thread_start", "gomp_barrier_handle_tasks",
                                    "__kmp_invoke_*", "__kmp_GOMP_*microtask_wrapper"));
}

bool hl_is_yield(const char *name)
{
    return is_one_of(without_glibc_prefix(name),
                     PATTERNS("sched_yield", "syscall", "usleep", "nanosleep", "clock_nanosleep",
                              "pthread_cond_*wait"));
}

bool hl_is_interposable(const char *name)
{
    return is_one_of(without_glibc_prefix(name),
                     PATTERNS("malloc", "calloc", "realloc", "free", "memalign", "posix_memalign",
                              "aligned_alloc", "Zn[wa]m*", "Zd[la]Pv*", "wrap_*", "pthread_*",
                              "sigaction", "signal", "sigprocmask", "dlclose", "fork", "libc_*"));
}

bool hl_is_system_source(const char *file)
{
    return is_one_of(file, PATTERNS("/usr/include/*", "/usr/lib*/include/*", "*/include/c++/*"));
}

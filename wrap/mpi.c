/* MPI's start, end and MPI_Pcontrol, for any MPI and without its header. No message passes through
 * here.
 *
 * Each call is taken under its MPI_ and its PMPI_ name, as Fortran's bindings go straight to the
 * second. One may call the other, so only the outer of the two acts. */
#include "runtime/ending.h"
#include "runtime/lifecycle.h"
#include "runtime/output/results.h"
#include "runtime/sampling/pause.h"
#include "runtime/sampling/sampler.h"
#include "runtime/signals/actions.h"
#include "wrap/wrap.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

enum { MPI_OK = 0, MPI_FAILED = 16, VERSION_SIZE = 8192 };
enum { MPICH_WORLD = 0x44000000, STANDARD_ABI_WORLD = 0x101 };

/* A handle is an int or a pointer; either travels in one register. */
typedef uintptr_t mpi_handle;

#ifdef HL_LINKED
/* Keeps --as-needed from dropping an MPI of which the program uses only what we define. */
int PMPI_Initialized(int *flag);
static int (*const keeps_mpi)(int *) __attribute__((used)) = PMPI_Initialized;
#endif

/* The library that holds MPI, if a plugin loaded it privately, as Python's modules do. */
static void *private_scope;

static HL_THREAD_LOCAL int depth;

struct library_query {
    int skip;
    const char *path;
};

static int name_library(struct dl_phdr_info *library, size_t size, void *argument)
{
    struct library_query *query = argument;

    (void)size;
    query->path = library->dlpi_name;
    return query->skip-- == 0;
}

static bool is_own(void *definition)
{
    Dl_info its, ours;

    return dladdr(definition, &its) && dladdr((void *)is_own, &ours) &&
           its.dli_fbase == ours.dli_fbase;
}

/* One library for each walk, as dlopen must not be called during one. */
static void *find_in_private_libraries(const char *name)
{
    struct library_query query = {0};

    for (int index = 1; query.skip = index, dl_iterate_phdr(name_library, &query); index++) {
        void *library = dlopen(query.path, RTLD_LAZY | RTLD_NOLOAD),
             *definition = library ? dlsym(library, name) : NULL;
        if (definition && !is_own(definition)) {
            private_scope = library;
            return definition;
        }
        if (library)
            dlclose(library);
    }
    return NULL;
}

static void *find(void *scope, const char *name)
{
    void *definition = dlsym(private_scope ? private_scope : scope, name);

    if (!definition)
        dlerror();
    return definition;
}

static hl_any_function *next_definition(const char *name)
{
    void *definition = find(RTLD_NEXT, name);

    return (hl_any_function *)(definition ? definition : find_in_private_libraries(name));
}

/* 0 if this MPI is of no known kind. */
static mpi_handle find_world(void)
{
    static char version[VERSION_SIZE];
    /* The executable may hold the copy of this variable that counts. */
    void *open_mpi_world = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world");
    int (*get_version)(char *, int *) =
        (int (*)(char *, int *))find(RTLD_NEXT, "PMPI_Get_library_version");
    int (*get_abi)(int *, int *) = (int (*)(int *, int *))find(RTLD_NEXT, "PMPI_Abi_get_version");
    int length, major = -1, minor;

    if (get_abi && get_abi(&major, &minor) == MPI_OK && major > 0)
        return STANDARD_ABI_WORLD;
    if (open_mpi_world || (open_mpi_world = find(RTLD_NEXT, "ompi_mpi_comm_world")))
        return (mpi_handle)open_mpi_world;
    if (get_version && get_version(version, &length) == MPI_OK &&
        (strstr(version, "MPICH") || strstr(version, "Intel(R) MPI")))
        return MPICH_WORLD;
    return 0;
}

static void learn_rank(void)
{
    typedef int query(mpi_handle, int *);
    query *get_rank = (query *)find(RTLD_NEXT, "PMPI_Comm_rank"),
          *get_size = (query *)find(RTLD_NEXT, "PMPI_Comm_size");
    int rank = (int)hl_process.job.rank, size = (int)hl_process.job.rank_count;
    mpi_handle world = find_world();

    if (world && get_rank && get_size) {
        get_rank(world, &rank);
        get_size(world, &size);
    }
    hl_become_rank((uint32_t)rank, (uint32_t)size);
}

static bool enter(void)
{
    return depth++ == 0 && hl_is_active();
}

static void before_init(void)
{
    if (enter())
        hl_actions_note_mpi_init(true);
}

static int after_init(int result)
{
    int program_errno = errno;

    if (--depth == 0 && hl_is_active()) {
        hl_actions_note_mpi_init(false);
        if (result == MPI_OK)
            learn_rank();
    }
    errno = program_errno;
    return result;
}

static void flush(void *unused)
{
    (void)unused;
    if (hl_is_profiling() && !hl_has_ended())
        hl_flush_results();
}

/* From here on, the end of another rank may get this one killed. */
static void before_finalize(void)
{
    if (enter() && hl_is_profiling()) {
        hl_profile_set_flag(HL_PROCESS_FINALIZED);
        hl_run_quietly(flush, NULL);
    }
}

/* The launcher may answer with SIGKILL. */
static void before_abort(int status)
{
    if (enter())
        hl_end(HL_ENDING_EXIT, status & 0xff, false);
}

static void before_pcontrol(int level)
{
    if (!enter())
        return;
    if (level == 0 || level == 1)
        hl_set_paused(level == 0);
    else if (level == 2)
        hl_run_quietly(flush, NULL);
}

static int leave(int result)
{
    depth--;
    return result;
}

#define WRAP_ONE(name, parameters, arguments, before, after)                                       \
    WRAP(int, name, parameters)                                                                    \
    {                                                                                              \
        static hl_any_function *next;                                                              \
        if (!next)                                                                                 \
            next = next_definition(#name);                                                         \
        before;                                                                                    \
        return after(next ? ((__typeof__(&wrapper_of_##name))next)arguments : MPI_FAILED);         \
    }

#define WRAP_MPI(name, ...) WRAP_ONE(MPI_##name, __VA_ARGS__) WRAP_ONE(PMPI_##name, __VA_ARGS__)

WRAP_MPI(Init, (int *count, char ***arguments), (count, arguments), before_init(), after_init)
WRAP_MPI(Init_thread, (int *count, char ***arguments, int wanted, int *given),
         (count, arguments, wanted, given), before_init(), after_init)
WRAP_MPI(Finalize, (void), (), before_finalize(), leave)
WRAP_MPI(Abort, (mpi_handle group, int status), (group, status), before_abort(status), leave)
WRAP_MPI(Pcontrol, (int level, ...), (level), before_pcontrol(level), leave)

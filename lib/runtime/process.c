#include "runtime/process.h"

#include "runtime/message.h"
#include "runtime/sys.h"
#include "settings/ancestry.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum { LONGEST_COMMAND = 4096, LONGEST_QUOTE = 200 };

struct hl_process hl_process;

static long mark;

static char *copy_string(char **room, const char *text)
{
    char *copy = *room;
    size_t size = strlen(text) + 1;

    memcpy(copy, text, size);
    *room += size;
    return copy;
}

static void copy_environment(char **room, char **environment, size_t count)
{
    char **copy = hl_process.environment = (char **)*room;

    *room += (count + 1) * sizeof *copy;
    for (size_t i = 0; i < count; i++)
        if (strncmp(environment[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
            *copy++ = copy_string(room, environment[i]);
}

static void copy_arguments(char **room, char **arguments)
{
    hl_process.arguments = *room;
    for (; *arguments && hl_process.arguments_size + strlen(*arguments) < LONGEST_COMMAND;
         arguments++)
        hl_process.arguments_size += strlen(copy_string(room, *arguments)) + 1;
}

static void copy_paths(char **room)
{
    hl_process.executable = *room;
    HL_SYS(readlinkat, AT_FDCWD, "/proc/self/exe", *room, PATH_MAX - 1);
    *room += strlen(*room) + 1;
    hl_process.folder = *room;
    HL_SYS(getcwd, *room, PATH_MAX);
}

static bool copy_surroundings(char **arguments, char **environment)
{
    size_t count = 0, size = sizeof(char *) + LONGEST_COMMAND + 2 * (size_t)PATH_MAX;

    while (environment && environment[count])
        size += sizeof(char *) + strlen(environment[count++]) + 1;
    char *room = hl_map_memory(size);
    if (!room)
        return false;
    copy_environment(&room, environment, count);
    copy_arguments(&room, arguments);
    copy_paths(&room);
    return true;
}

static void complain(const char *variable, const char *value, const char *cause)
{
    /* A launcher's children would all repeat it, and so would a thousand ranks. */
    if (!hl_process.is_launcher && hl_process.job.rank == 0)
        hl_warn("ignoring %s=%.*s: %s", variable, LONGEST_QUOTE, value, cause);
}

static void note_start(void)
{
    struct hl_process_status status = {0};
    struct timespec now;

    hl_process.start_monotonic_ns = hl_monotonic_ns();
    clock_gettime(CLOCK_REALTIME, &now);
    hl_process.start_unix_ns = hl_timespec_ns(now);
    hl_process.pid = (int)HL_SYS(getpid, 0);
    hl_process.parent_pid = (int)HL_SYS(getppid, 0);
    hl_read_process_status(hl_process.pid, &status);
    hl_process.start_ticks = status.start_ticks;
}

static void choose_role(void)
{
    hl_process.is_enabled =
        !hl_process.is_launcher && hl_ranks_contain(hl_process.settings.ranks, hl_process.job.rank);
    hl_process.is_sampled = hl_process.is_enabled && hl_process.settings.sampling;
}

static void choose_run(void)
{
    uint64_t given = hl_process.settings.run_id ? hl_process.settings.run_id : hl_process.job.id;
    struct hl_process_status parent = {0};

    /* Reading the ancestors' maps would be a third of what the runtime adds to a short process. */
    if (given) {
        hl_read_process_status(hl_process.parent_pid, &parent);
        hl_process.is_descendant = hl_catches(&parent, SIGPROF);
        hl_process.run_id = given;
        return;
    }
    struct hl_ancestry ancestry = hl_ancestry_of(hl_process.pid);
    hl_process.is_descendant = ancestry.is_descendant;
    hl_process.owns_run_id = !ancestry.is_descendant && !hl_process.job.is_rank;
    hl_process.run_id = ancestry.run_id;
}

void hl_remove_mark(void)
{
    if (mark > 0)
        hl_unmap_memory((void *)mark, 1);
    mark = 0;
}

void hl_leave_mark(void)
{
    hl_remove_mark();
    long fd =
        HL_SYS(memfd_create, hl_process.is_launcher ? HL_LAUNCHER_MARK : HL_MARK, MFD_CLOEXEC);

    if (fd < 0)
        return;
    mark = HL_SYS(mmap, 0, 1, PROT_NONE, MAP_PRIVATE, fd, 0);
    HL_SYS(close, fd);
}

bool hl_process_learn(char **arguments, char **environment)
{
    if (!copy_surroundings(arguments, environment))
        return false;
    const char *skip = hl_variable(hl_process.environment, "HOTLINE_SKIP");
    hl_process.is_launcher =
        hl_is_launcher(hl_process.executable, skip) || hl_is_launcher(hl_process.arguments, skip);
    hl_process.job = hl_job_of(hl_process.environment);
    hl_read_settings(hl_process.environment, &hl_process.settings, complain);
    HL_SYS(uname, &hl_process.system);
    int is_subreaper = 0;
    HL_SYS(prctl, PR_GET_CHILD_SUBREAPER, &is_subreaper);
    hl_process.adopts_orphans = is_subreaper || HL_SYS(getpid, 0) == 1;
    hl_process.seccomp_mode = HL_SYS(prctl, PR_GET_SECCOMP);
    note_start();
    choose_role();
    choose_run();
    hl_leave_mark();
    return true;
}

void hl_process_after_fork(void)
{
    note_start();
    hl_process.is_descendant = hl_process.is_forked = true;
    hl_process.is_mpi = hl_process.owns_run_id = false;
}

void hl_process_become_rank(uint32_t rank, uint32_t rank_count)
{
    bool was_launcher = hl_process.is_launcher;

    hl_process.job.rank = rank;
    hl_process.job.rank_count = rank_count;
    hl_process.is_mpi = true;
    hl_process.is_launcher = false;
    choose_role();
    if (was_launcher)
        hl_leave_mark();
}

bool hl_is_our_process(void)
{
    return hl_process.pid && hl_process.pid == HL_SYS(getpid, 0);
}

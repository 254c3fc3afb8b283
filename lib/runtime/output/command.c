#include "runtime/output/command.h"

#include "base/buffer.h"
#include "runtime/message.h"
#include "runtime/output/files.h"
#include "runtime/output/neighbours.h"
#include "runtime/process.h"
#include "runtime/sys.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_SIZE = 16 * 1024 };

struct launch {
    const struct hl_command *command;
    char path[PATH_MAX];
    enum hl_command_result result;
    char *output;
    size_t output_size;
    _Alignas(16) char parent_stack[STACK_SIZE], child_stack[STACK_SIZE];
};

static char library_path[PATH_MAX];

void hl_command_note_library(const char *library)
{
    if (!library)
        hl_print_to(library_path, PATH_MAX, "%s/lib/libhotline.so", hl_prefix);
    else
        hl_print_to(library_path, PATH_MAX, "%s%s%s", *library == '/' ? "" : hl_process.folder,
                    *library == '/' ? "" : "/", library);
}

const char *hl_library_path(void)
{
    return library_path;
}

static bool find_command(char path[PATH_MAX])
{
    const char *given = hl_process.settings.command,
               *folders = hl_variable(hl_process.environment, "PATH");
    char name[PATH_MAX];

    if (given) {
        bool is_relative = *given != '/' && strchr(given, '/');
        hl_print_to(name, sizeof name, "%s%s%s", is_relative ? hl_process.folder : "",
                    is_relative ? "/" : "", given);
        if (hl_search_folders(name, folders, path))
            return true;
    }
    hl_print_to(name, sizeof name, "%.*s/../bin/hotline",
                (int)(strrchr(library_path, '/') - library_path), library_path);
    if (hl_search_folders(name, NULL, path))
        return true;
    hl_print_to(name, sizeof name, "%s/bin/hotline", hl_prefix);
    return hl_search_folders(name, NULL, path) || hl_search_folders("hotline", folders, path);
}

static void set_disposition(int signal, sighandler_t disposition)
{
    struct {
        sighandler_t handler;
        uint64_t rest[3];
    } action = {.handler = disposition};

    HL_SYS(rt_sigaction, signal, &action, NULL, sizeof(hl_signals));
}

static void lift_limit(int resource)
{
    struct rlimit limit = {0};

    HL_SYS(prlimit64, 0, resource, NULL, &limit);
    limit.rlim_cur = limit.rlim_max;
    HL_SYS(prlimit64, 0, resource, &limit, NULL);
}

/* A new descriptor takes the lowest free number, so they are opened in order. */
static void open_standard_files(const struct hl_command *command)
{
    if (!hl_stderr_is_original())
        HL_SYS(close, STDERR_FILENO);
    hl_close_from(STDERR_FILENO + 1);
    HL_SYS(close, STDIN_FILENO);
    HL_SYS(close, STDOUT_FILENO);
    HL_SYS(memfd_create, "input", 0);
    hl_write_fully(STDIN_FILENO, command->input, command->input_size);
    HL_SYS(lseek, STDIN_FILENO, 0, SEEK_SET);
    HL_SYS(memfd_create, "output", 0);
    if (HL_SYS(fcntl, STDERR_FILENO, F_SETFD, 0) != 0)
        HL_SYS(openat, AT_FDCWD, "/dev/null", O_WRONLY);
}

/* The supervisor shares the program's memory, so the mapping outlives it. */
static void map_output(struct launch *launch)
{
    long size = HL_SYS(lseek, STDOUT_FILENO, 0, SEEK_END);
    long address = HL_SYS(mmap, NULL, size, PROT_READ, MAP_PRIVATE, STDOUT_FILENO, 0);

    if (address > 0) {
        launch->output = (char *)address;
        launch->output_size = (size_t)size;
    }
}

static int become_command(void *argument)
{
    struct launch *launch = argument;
    struct itimerval alarm = {
        .it_value.tv_sec =
            (time_t)((launch->command->time_limit_ns + HL_NS_PER_S - 1) / HL_NS_PER_S)};

    HL_SYS(setsid, 0);
    for (int signal = 1; signal < NSIG; signal++)
        set_disposition(signal, SIG_IGN); /* drops what was sent to the program's group */
    for (int signal = 1; signal < NSIG; signal++)
        if (signal != SIGPIPE && signal != SIGXFSZ)
            set_disposition(signal, SIG_DFL);
    /* The timer survives exec, so the limit holds even if nobody is left to wait. */
    HL_SYS(setitimer, ITIMER_REAL, &alarm, NULL);
    hl_mask_signals(SIG_SETMASK, 0);
    HL_SYS(execve, launch->path, launch->command->arguments, hl_process.environment);
    launch->result = HL_COMMAND_MISSING;
    return 1;
}

/* An exec would turn this process's silent end into a SIGCHLD, so the command is its child. */
static int supervise(void *argument)
{
    struct launch *launch = argument;
    int status = 0;

    set_disposition(SIGCHLD, SIG_DFL);
    lift_limit(RLIMIT_AS);
    lift_limit(RLIMIT_DATA);
    open_standard_files(launch->command);
    lift_limit(RLIMIT_NOFILE);
    if (launch->command->shared &&
        hl_leave_to_neighbour(launch->command->shared, launch->command->time_limit_ns / 2)) {
        launch->result = HL_COMMAND_SUCCEEDED;
        return 0;
    }
    long child = hl_arch_clone(CLONE_VM | CLONE_VFORK | SIGCHLD, become_command, launch,
                               launch->child_stack + STACK_SIZE);
    if (child < 0 || HL_SYS(wait4, child, &status, 0, NULL) != child)
        return 0;
    if (status == 0 && launch->command->relays_output)
        map_output(launch);
    if (status == 0)
        launch->result = HL_COMMAND_SUCCEEDED;
    else if (WIFEXITED(status) && launch->result != HL_COMMAND_MISSING)
        launch->result = HL_COMMAND_REFUSED;
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        launch->result = HL_COMMAND_TIMED_OUT;
    return 0;
}

enum hl_command_result hl_run_command(const struct hl_command *command)
{
    struct launch launch;

    launch.command = command;
    launch.result = HL_COMMAND_FAILED;
    launch.output = NULL;
    if (!find_command(launch.path))
        return HL_COMMAND_MISSING;
    /* With no exit signal, it is hidden from the program's wait and SIGCHLD handler. */
    long parent =
        hl_arch_clone(CLONE_VM | CLONE_VFORK, supervise, &launch, launch.parent_stack + STACK_SIZE);
    if (parent > 0)
        HL_SYS(wait4, parent, NULL, __WCLONE, NULL);
    if (launch.output) {
        hl_write_stderr(launch.output, launch.output_size);
        hl_unmap_memory(launch.output, launch.output_size);
    }
    return launch.result;
}

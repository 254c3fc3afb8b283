#include "launch/child.h"

#include "base/error.h"
#include "base/vector.h"
#include "launch/program.h"
#include "launch/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127, SIGNAL_STATUS = 128 };

static sigset_t held_signals(void)
{
    /* Job control acts on the whole group, and the rest are about this process itself. */
    static const int left_alone[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGPROF,
                                     SIGSEGV, SIGBUS,  SIGFPE,  SIGILL};
    sigset_t held;

    sigfillset(&held);
    for (size_t i = 0; i < HL_COUNT_OF(left_alone); i++)
        sigdelset(&held, left_alone[i]);
    return held;
}

struct hl_inherited_signals hl_hold_signals(void)
{
    struct hl_inherited_signals inherited;
    sigset_t held = held_signals();

    sigprocmask(SIG_BLOCK, &held, &inherited.mask);
    /* While SIGCHLD is ignored, a child's status is lost. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited.on_child);
    return inherited;
}

static void unblock(int number)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, number);
    sigprocmask(SIG_UNBLOCK, &set, nullptr);
}

void hl_allow_interrupt(void)
{
    signal(SIGINT, signal(SIGINT, SIG_IGN));
    unblock(SIGINT);
}

/* Returns the status to exit with. */
static int execute(char **command, const struct hl_inherited_signals *signals)
{
    sigaction(SIGCHLD, &signals->on_child, nullptr);
    sigprocmask(SIG_SETMASK, &signals->mask, nullptr);
    /* execvp would hand a binary that the kernel refuses to the shell, as a script. */
    char *path = hl_find_program(command[0]);
    bool is_binary = path && !hl_is_text_file(path) && access(path, R_OK) == 0;
    if (is_binary)
        execv(path, command);
    else
        execvp(command[0], command);
    int cause = errno;

    if (cause == ENOEXEC)
        hl_say("cannot run %s: it is built for another architecture, or is no program", command[0]);
    else if (cause == ENOENT && path)
        hl_say("cannot run %s: its interpreter or loader is missing", command[0]);
    else if (cause == ENOENT && !strchr(command[0], '/'))
        hl_say("%s: command not found%s", command[0],
               access(command[0], X_OK) == 0 ? "; for the file here, put ./ before its name" : "");
    else
        hl_say("cannot run %s: %s", command[0], strerror(cause));
    free(path);
    return cause == ENOENT ? NOT_FOUND : CANNOT_EXECUTE;
}

void hl_become(char **command, const struct hl_inherited_signals *signals)
{
    _exit(execute(command, signals));
}

struct hl_child hl_start_child(char **command, const struct hl_inherited_signals *signals)
{
    int failure[2];
    char byte = 0;

    if (pipe2(failure, O_CLOEXEC) != 0)
        return (struct hl_child){-1, false};
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        int status = execute(command, signals);
        _exit(write(failure[1], &byte, 1) == 1 ? status : CANNOT_EXECUTE);
    }
    close(failure[1]);
    bool started = pid > 0 && TEMP_FAILURE_RETRY(read(failure[0], &byte, 1)) == 0;
    close(failure[0]);
    return (struct hl_child){pid, started};
}

int hl_wait_for_child(pid_t child, const struct hl_settings *settings)
{
    struct hl_relay relay = hl_relay_start(child, settings);
    sigset_t held = held_signals();
    int status = 0;

    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t details;
        int signal = sigwaitinfo(&held, &details);
        if (signal > 0 && signal != SIGCHLD)
            hl_relay_signal(&relay, signal, details.si_pid == child);
    }
    hl_relay_stop(&relay);
    return status;
}

void hl_end_like(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        exit(WEXITSTATUS(wait_status));
    /* A core dump of this process would replace the program's. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(WTERMSIG(wait_status), SIG_DFL);
    unblock(WTERMSIG(wait_status));
    raise(WTERMSIG(wait_status));
    /* The first process of a container cannot die by its own signal. */
    exit(SIGNAL_STATUS + WTERMSIG(wait_status));
}

#include "launch/helper.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* `pkill -f` reads the arguments where the kernel put them, one after the other. */
static void take_name(const char *name)
{
    size_t length = strlen(program_invocation_name);

    memset(program_invocation_name, ' ', length);
    memcpy(program_invocation_name, name, length < strlen(name) ? length : strlen(name));
    prctl(PR_SET_NAME, name);
}

struct hl_helper hl_helper_start(const char *name, void (*work)(int line, void *context),
                                 void *context)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct hl_helper){-1, -1};
    pid_t pid = fork();
    if (pid == 0) {
        take_name(name);
        close(ends[0]);
        work(ends[1], context);
        _exit(0);
    }
    close(ends[1]);
    return (struct hl_helper){pid, ends[0]};
}

void hl_helper_stop(const struct hl_helper *helper)
{
    if (helper->pid > 0) {
        kill(helper->pid, SIGKILL);
        waitpid(helper->pid, nullptr, 0);
    }
    if (helper->line >= 0)
        close(helper->line);
}

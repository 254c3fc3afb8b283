#include "runtime/output/neighbours.h"

#include "base/buffer.h"
#include "format/neighbours.h"
#include "runtime/process.h"
#include "runtime/sys.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 200 };

enum outcome { RESOLVED, LEFT_TO_US, TRY_AGAIN };

uint32_t hl_neighbour_count(void)
{
    const char *ranks = hl_process.settings.ranks;
    uint64_t rank;
    bool names_one_rank = hl_take_number(&ranks, &rank) && !*ranks;
    /* A filter that the program has set up is likely to forbid sockets. */
    bool is_sandboxed = HL_SYS(prctl, PR_GET_SECCOMP) != hl_process.seccomp_mode;

    return hl_process.job.rank_count < 2 || names_one_rank || is_sandboxed
               ? 0
               : hl_process.job.rank_count - 1;
}

/* The same for the ranks of one job that run one executable. An abstract name leaves no file. */
static struct sockaddr_un meeting_place(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct stat executable = {0};

    HL_SYS(newfstatat, AT_FDCWD, "/proc/thread-self/exe", &executable, 0);
    hl_print_to(address.sun_path + 1, sizeof address.sun_path - 1, "hotline-%ld-%lx-%lx",
                HL_SYS(geteuid, 0), hl_process.run_id, executable.st_ino);
    return address;
}

static enum outcome ask(long connection, const struct hl_names *names, uint64_t deadline)
{
    struct iovec paths[] = {{(void *)names->profile, strlen(names->profile) + 1},
                            {(void *)names->text, strlen(names->text) + 1}};
    struct pollfd wait = {.fd = (int)connection, .events = POLLIN};
    uint64_t now = hl_monotonic_ns();
    struct timespec left = hl_timespec_of(deadline > now ? deadline - now : 0);
    struct ucred peer = {.uid = (uid_t)-1};
    char answer;

    /* Anyone may take an abstract name. */
    HL_SYS(getsockopt, connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    if (peer.uid != (uid_t)HL_SYS(geteuid, 0))
        return LEFT_TO_US;
    HL_SYS(sendmsg, connection, (&(struct msghdr){.msg_iov = paths, .msg_iovlen = 2}),
           MSG_NOSIGNAL);
    if (HL_SYS(ppoll, &wait, 1, &left, NULL) != 1)
        return LEFT_TO_US;
    if (HL_SYS(read, connection, &answer, 1) != 1)
        return TRY_AGAIN;
    return answer == HL_ANSWER_RESOLVED ? RESOLVED : LEFT_TO_US;
}

static enum outcome lead_or_ask(const struct hl_names *names, uint64_t deadline)
{
    struct sockaddr_un address = meeting_place();
    long end = HL_SYS(socket, AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0);
    enum outcome outcome = LEFT_TO_US;

    if (end < 0)
        return LEFT_TO_US;
    if (HL_SYS(bind, end, &address, sizeof address) != 0)
        outcome = HL_SYS(connect, end, &address, sizeof address) == 0 ? ask(end, names, deadline)
                                                                      : TRY_AGAIN;
    else if (HL_SYS(listen, end, SOMAXCONN) == 0)
        HL_SYS(dup3, end, STDIN_FILENO, 0);
    HL_SYS(close, end);
    return outcome;
}

bool hl_leave_to_neighbour(const struct hl_names *names, uint64_t time_limit_ns)
{
    uint64_t deadline = hl_monotonic_ns() + time_limit_ns;
    enum outcome outcome = TRY_AGAIN;

    if (*names->profile != '/' || *names->text != '/')
        return false;
    HL_SYS(setsid, 0); /* to outlive a kill of the program's group, as the command would */
    for (int i = 0; i < MOST_ATTEMPTS && (outcome = lead_or_ask(names, deadline)) == TRY_AGAIN; i++)
        hl_sleep_ns(HL_NS_PER_MS);
    return outcome == RESOLVED;
}

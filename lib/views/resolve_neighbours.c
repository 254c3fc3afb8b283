/* The command's side of format/neighbours.h. */
#include "views/resolve.h"

#include "base/intern.h"
#include "format/neighbours.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Ranks end within moments of each other. It is cheaper to wait for them than to start again. */
enum { LONGEST_GAP_MS = 50 };

struct requests {
    HL_VECTOR(struct hl_resolve_target) targets;
    HL_VECTOR(int) connections;
    struct hl_strings paths;
};

static bool becomes_readable(int file)
{
    return poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, LONGEST_GAP_MS) == 1;
}

static void take_request(struct requests *requests, int connection)
{
    char bytes[HL_LONGEST_REQUEST + 2] = "";
    struct ucred peer = {.uid = (uid_t)-1};

    getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    if (peer.uid != geteuid() || !becomes_readable(connection) ||
        read(connection, bytes, HL_LONGEST_REQUEST) <= 0) {
        close(connection);
        return;
    }
    HL_PUSH(requests->targets, (struct hl_resolve_target){
                                   .profile = hl_intern(&requests->paths, bytes),
                                   .text = hl_intern(&requests->paths, bytes + strlen(bytes) + 1)});
    HL_PUSH(requests->connections, connection);
}

static void gather(struct requests *requests, size_t neighbours)
{
    for (size_t i = 0; i < HL_MIN(neighbours, HL_MOST_SELF_CONTAINED - 1); i++) {
        int connection = becomes_readable(STDIN_FILENO)
                             ? accept4(STDIN_FILENO, nullptr, nullptr, SOCK_CLOEXEC)
                             : -1;
        if (connection < 0)
            break;
        take_request(requests, connection);
    }
}

bool hl_resolve_with_neighbours(const struct hl_resolve_target *target, size_t neighbours,
                                const struct hl_symbol_options *options, struct hl_error *error)
{
    struct requests requests = {};

    HL_PUSH(requests.targets, *target);
    gather(&requests, neighbours);
    bool resolved =
        hl_resolve_profiles(requests.targets.at, requests.targets.count, options, error);
    char answer = resolved ? HL_ANSWER_RESOLVED : HL_ANSWER_FAILED;
    HL_EACH(connection, requests.connections) {
        send(*connection, &answer, 1, MSG_NOSIGNAL);
        close(*connection);
    }
    if (!resolved && requests.connections.count)
        resolved = hl_resolve_profiles(target, 1, options, error);
    free(requests.targets.at);
    free(requests.connections.at);
    hl_strings_free(&requests.paths);
    return resolved;
}

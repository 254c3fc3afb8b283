#include "runtime/dump/reply.h"

#include "format/position.h"
#include "runtime/errand.h"
#include "runtime/sys.h"

#include <sys/time.h>

enum { SEND_TIMEOUT_US = 500000 };

struct reply {
    uint32_t token;
    const struct hl_image *image;
};

/* Anyone may listen on an abstract socket, and stacks are nobody else's business. */
static bool is_trusted(long connection)
{
    struct ucred peer = {0};

    return HL_SYS(getsockopt, connection, SOL_SOCKET, SO_PEERCRED, &peer,
                  &(socklen_t){sizeof peer}) == 0 &&
           (peer.uid == 0 || peer.uid == HL_SYS(geteuid, 0));
}

/* Unlike write, this does not add to the I/O count that positions carry. */
static bool send_bytes(long connection, const void *bytes, size_t size)
{
    return HL_SYS(sendto, connection, bytes, size, MSG_NOSIGNAL) == (long)size;
}

/* Other threads may go on appending, so the header is fixed first. */
static void send_image(long connection, const struct hl_image *image)
{
    struct hl_header header = *(const struct hl_header *)image->bytes;

    header.size = image->size;
    if (send_bytes(connection, &header, sizeof header))
        send_bytes(connection, image->bytes + sizeof header, header.size - sizeof header);
}

static long send_reply(void *argument)
{
    const struct reply *reply = argument;
    const struct timeval timeout = {.tv_usec = SEND_TIMEOUT_US};
    struct sockaddr_un address;
    socklen_t size = hl_request_address(reply->token, &address);
    long connection = HL_SYS(socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    HL_SYS(setsockopt, connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    if (HL_SYS(connect, connection, &address, size) == 0 && is_trusted(connection) && reply->image)
        send_image(connection, reply->image);
    return HL_SYS(close, connection);
}

void hl_reply(uint32_t token, const struct hl_image *image)
{
    hl_errand(send_reply, &(struct reply){token, image});
}

/* Snapshots: where each thread of a process is, and how the command asks for one.
 *
 * A snapshot is a .hotline image with a process, its threads, and for each look at the process one
 * position for each thread. */
#ifndef HL_FORMAT_POSITION_H
#define HL_FORMAT_POSITION_H

#include "format/profile.h"

#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Starts every line of a dump. */
#define HL_DUMP_TAG "hotline: rank %u thread %u: "

/* A dump goes on looking this often, until its file has this many looks. */
enum { HL_LOOK_INTERVAL_NS = 25 * 1000 * 1000, HL_SAVED_LOOKS = 32 };

enum hl_position_state {
    HL_FOUND_RUNNING,
    HL_FOUND_BLOCKED, /* in a system call */
    HL_FOUND_SILENT,  /* it did not answer in time, and has no stack */
};

enum hl_position_flag {
    HL_POSITION_CRASHED = 1,      /* the thread that took the fatal signal */
    HL_POSITION_MORE_LOOKS = 2,   /* the process means to replace this file with a longer one */
    HL_POSITION_FROM_OUTSIDE = 4, /* taken by another thread: its digests lack some registers */
};

enum { HL_FUTEX_WORDS = 6 };

/* What a blocked thread waits on, if that is a futex. */
struct hl_futex_wait {
    uint64_t address; /* 0 if it is none */
    uint32_t expected;
    uint16_t has_timeout;
    uint16_t is_shared;             /* other processes may use it too */
    uint32_t words[HL_FUTEX_WORDS]; /* the memory there: a lock notes its holder in it */
};

struct hl_position_record {
    hl_tag tag;
    hl_ref thread;
    hl_ref frame; /* the innermost, or 0 */
    uint16_t state;
    uint16_t flags;
    uint64_t unix_ns;  /* of the look: the same for all its threads */
    uint64_t cpu_ns;   /* the thread's own, without what it spent on snapshots */
    uint64_t io_bytes; /* that it has read and written; a look may add a few hundred */
    uint64_t pc;       /* the run-time address */
    struct hl_futex_wait futex;
    /* For each frame from the innermost on, a hash of the registers and variables of that frame and
     * its callers. A thread whose hashes come back, although it has run, is going in a circle. */
    uint32_t digest_count;
    uint32_t digests[];
};

/* A request is a SIGPROF, queued with a value of: HL_REQUEST_MAGIC, 8 bits of enum hl_request, and
 * a 32-bit token. The process connects to the stream socket that hl_request_address names,
 * and sends one image if the listener is its own user or root. */
enum hl_request {
    HL_REQUEST_SNAPSHOT,
    HL_REQUEST_PROFILE,   /* the samples so far; nothing is sent if sampling is off */
    HL_REQUEST_ROLL_CALL, /* these two stay within a process */
    HL_REQUEST_NEXT_LOOK,
};

#define HL_REQUEST_MAGIC UINT64_C(0x686f74)

static inline uint64_t hl_make_request(enum hl_request request, uint32_t token)
{
    return HL_REQUEST_MAGIC << 40 | (uint64_t)request << 32 | token;
}

static inline bool hl_is_request(uint64_t value)
{
    return value >> 40 == HL_REQUEST_MAGIC;
}

static inline enum hl_request hl_request_kind(uint64_t value)
{
    return (enum hl_request)(value >> 32 & 0xff);
}

/* An abstract name, so that nothing is left behind. Returns the address's size. */
static inline socklen_t hl_request_address(uint32_t token, struct sockaddr_un *address)
{
    enum { PREFIX_SIZE = sizeof "hotline-", DIGITS = 8 };

    *address = (struct sockaddr_un){AF_UNIX, "\0hotline-"};
    for (int i = 0; i < DIGITS; i++)
        address->sun_path[PREFIX_SIZE + i] = "0123456789abcdef"[token >> 4 * i & 0xf];
    return offsetof(struct sockaddr_un, sun_path) + PREFIX_SIZE + DIGITS;
}

#endif

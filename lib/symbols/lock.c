#include "symbols/lock.h"

#include "base/clock.h"
#include "base/intern.h"
#include "base/private_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <libiberty/libiberty.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static constexpr uint64_t LONGEST_WAIT_NS = 10 * HL_NS_PER_S;

enum { FIRST_PAUSE_US = 2000, LONGEST_PAUSE_US = 30000 };

/* Tells nodes apart whose private folders are one, because TMPDIR is on a network. */
static unsigned long node_id(void)
{
    struct utsname system = {};

    uname(&system);
    return (uint32_t)hl_hash_bytes(system.nodename, strlen(system.nodename));
}

static int open_lock_file(void)
{
    struct hl_error unwanted;
    char *folder = hl_private_folder(&unwanted);
    char *path = folder ? xasprintf("%s/locks-%lx", folder, node_id()) : nullptr;
    int file = path ? open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600) : -1;

    free(folder);
    free(path);
    return file;
}

/* Each key is a byte of one empty file, so nothing piles up. Returns 0 or the error. */
static int try_all(int file, const uint64_t *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fcntl(file, F_OFD_SETLK,
                  &(struct flock){.l_type = F_WRLCK, .l_start = keys[i] >> 2, .l_len = 1}) != 0) {
            int error = errno;
            fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
            return error;
        }
    return 0;
}

int hl_lock(const uint64_t *keys, size_t count)
{
    uint64_t deadline = hl_monotonic_ns() + LONGEST_WAIT_NS;
    int file = open_lock_file(), error;

    if (file < 0)
        return -1;
    for (unsigned pause = FIRST_PAUSE_US;
         (error = try_all(file, keys, count)) == EAGAIN && hl_monotonic_ns() < deadline;
         pause = HL_MIN(2 * pause, LONGEST_PAUSE_US))
        usleep(pause);
    if (!error)
        return file;
    close(file);
    return -1;
}

#include "runtime/output/files.h"

#include "base/buffer.h"
#include "runtime/os.h"
#include "runtime/sys.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

static void make_folders_of(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        HL_SYS(mkdirat, AT_FDCWD, path, 0777);
        *slash = '/';
    }
}

long hl_create_beside(const char *path, char temporary[PATH_MAX])
{
    enum { FLAGS = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC };
    const char *slash = strrchr(path, '/');

    /* The time tells equal thread ids on different hosts apart. */
    if (!hl_print_to(temporary, PATH_MAX, "%.*s.hotline-%lx-%lx.tmp",
                     slash ? (int)(slash + 1 - path) : 0, path, (unsigned long)HL_SYS(gettid, 0),
                     (unsigned long)hl_monotonic_ns()))
        return -ENAMETOOLONG;
    long fd = HL_SYS(openat, AT_FDCWD, temporary, FLAGS, 0666);
    if (fd != -ENOENT)
        return fd;
    make_folders_of(temporary);
    return HL_SYS(openat, AT_FDCWD, temporary, FLAGS, 0666);
}

long hl_rename_if_free(const char *from, const char *to)
{
    long result = HL_SYS(renameat2, AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);

    /* Network filesystems lack the flag, but have links. */
    if (result != -EINVAL && result != -ENOSYS)
        return result;
    result = HL_SYS(linkat, AT_FDCWD, from, AT_FDCWD, to, 0);
    if (result == 0)
        hl_remove(from);
    else if (result != -EEXIST && HL_SYS(faccessat, AT_FDCWD, to, F_OK) == -ENOENT)
        result = hl_rename(from, to);
    return result;
}

long hl_rename(const char *from, const char *to)
{
    return HL_SYS(renameat, AT_FDCWD, from, AT_FDCWD, to);
}

void hl_remove(const char *path)
{
    HL_SYS(unlinkat, AT_FDCWD, path, 0);
}

long hl_replace_file(const char *path, long (*write)(long fd, const void *), const void *argument)
{
    char temporary[PATH_MAX];
    long fd = hl_create_beside(path, temporary);

    if (fd < 0)
        return fd;
    long result = write(fd, argument), closed = HL_SYS(close, fd);
    if (result == 0)
        result = closed ? closed : hl_rename(temporary, path);
    if (result != 0)
        hl_remove(temporary);
    return result;
}

bool hl_is_on_local_filesystem(long fd)
{
    enum { XFS = 0x58465342, ZFS = 0x2fc12fc1 };
    static const uint32_t local[] = {EXT4_SUPER_MAGIC,      XFS,         BTRFS_SUPER_MAGIC,
                                     F2FS_SUPER_MAGIC,      TMPFS_MAGIC, RAMFS_MAGIC,
                                     OVERLAYFS_SUPER_MAGIC, ZFS};
    struct statfs filesystem = {0};

    HL_SYS(fstatfs, fd, &filesystem);
    for (size_t i = 0; i < sizeof local / sizeof *local; i++)
        if ((uint32_t)filesystem.f_type == local[i])
            return true;
    return false;
}

static bool is_runnable(const char *path)
{
    return HL_SYS(faccessat, AT_FDCWD, path, X_OK) == 0;
}

bool hl_search_folders(const char *name, const char *folders, char path[PATH_MAX])
{
    if (strchr(name, '/'))
        return hl_print_to(path, PATH_MAX, "%s", name) && is_runnable(path);
    for (const char *folder = folders ? folders : "/bin:/usr/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        if (hl_print_to(path, PATH_MAX, "%.*s%s%s", length, folder, length ? "/" : "", name) &&
            is_runnable(path))
            return true;
        folder += length;
        if (!*folder)
            return false;
    }
}

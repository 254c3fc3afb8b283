#include "base/private_folder.h"

#include <errno.h>
#include <libiberty/libiberty.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool hl_make_private_folder(const char *path, struct hl_error *error)
{
    struct stat status;

    if ((mkdir(path, S_IRWXU) != 0 && errno != EEXIST) || lstat(path, &status) != 0)
        return hl_fail(error, "cannot make %s: %s", path, strerror(errno));
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        status.st_mode & (S_IRWXG | S_IRWXO))
        return hl_fail(error, "%s is not a private folder of yours; remove it or set TMPDIR", path);
    return true;
}

char *hl_private_folder(struct hl_error *error)
{
    const char *parent = secure_getenv("TMPDIR");
    char *path = xasprintf("%s/hotline-%u", parent && *parent == '/' ? parent : "/tmp", geteuid());

    if (hl_make_private_folder(path, error))
        return path;
    free(path);
    return nullptr;
}

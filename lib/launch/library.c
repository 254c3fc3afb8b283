#include "launch/library.h"

#include "base/intern.h"
#include "base/private_folder.h"

#include <errno.h>
#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *hl_own_path(void)
{
    return realpath("/proc/self/exe", nullptr);
}

/* The loader splits LD_PRELOAD at spaces and colons, expands $LIB, and has no way to quote. */
static bool can_be_preloaded(const char *path)
{
    return *path == '/' && !strpbrk(path, " :$");
}

static bool leads_to(const char *link, const char *library)
{
    char *target = realpath(link, nullptr);
    bool same = target && strcmp(target, library) == 0;

    free(target);
    return same;
}

/* Frees PARENT, which may be nullptr. The link stays: other jobs may be using it. */
static char *link_in(char *parent, const char *library)
{
    char *link = nullptr;

    if (parent && can_be_preloaded(parent)) {
        mkdir(parent, S_IRWXU);
        link = xasprintf("%s/%016" PRIx64 "-" HL_LIBRARY_NAME, parent,
                         hl_hash_bytes(library, strlen(library)));
        if (symlink(library, link) != 0 && !leads_to(link, library)) {
            free(link);
            link = nullptr;
        }
    }
    free(parent);
    return link;
}

static char *cache_folder(void)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

    if (cache && *cache)
        return xstrdup(cache);
    return home ? concat(home, "/.cache", nullptr) : nullptr;
}

/* Other nodes are likely to see the home folder, and cannot see the temporary one. */
static char *link_to(const char *library, struct hl_error *error)
{
    char *link = link_in(cache_folder(), library);

    if (!link)
        link = link_in(hl_private_folder(error), library);
    if (!link)
        hl_fail(error,
                "LD_PRELOAD cannot hold the path %s, and no link to it can be made; install "
                "hotline in a folder without spaces, colons or dollar signs",
                library);
    return link;
}

char *hl_find_library(const char *command, struct hl_error *error)
{
    char *expected =
        xasprintf("%.*s../lib/" HL_LIBRARY_NAME, (int)(lbasename(command) - command), command);
    char *library = realpath(expected, nullptr);

    if (!library)
        hl_fail(error, "cannot find the library %s: %s", expected, strerror(errno));
    free(expected);
    if (!library || can_be_preloaded(library))
        return library;
    char *link = link_to(library, error);
    free(library);
    return link;
}

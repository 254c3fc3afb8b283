#include "symbols/paths.h"

#include <fcntl.h>
#include <glob.h>
#include <libiberty/libiberty.h>
#include <string.h>
#include <unistd.h>

void hl_add_mapped_paths(struct hl_strings *candidates, const struct hl_symbol_options *options,
                         const char *path)
{
    for (size_t i = 0; i < options->path_map_count; i++) {
        const char *map = options->path_maps[i], *equals = strchr(map, '=');
        size_t length = equals ? equals - map : 0;
        while (length && map[length - 1] == '/')
            length--;
        if (equals && strncmp(path, map, length) == 0 && (path[length] == '/' || !path[length]))
            hl_intern_format(candidates, "%s%s", equals + 1, path + length);
    }
    hl_intern(candidates, path);
}

void hl_add_moved_paths(struct hl_strings *candidates, const char *const *folders,
                        size_t folder_count, const char *path)
{
    for (size_t i = 0; i < folder_count; i++)
        for (const char *tail = path; tail; tail = strchr(tail, '/')) {
            tail += strspn(tail, "/");
            hl_intern_format(candidates, "%s/%s", folders[i], tail);
        }
}

void hl_add_held_paths(struct hl_strings *candidates, int pid)
{
    char *pattern = xasprintf("/proc/%d/{exe,fd/*,map_files/*}", pid);
    glob_t found = {};

    glob(pattern, GLOB_BRACE | GLOB_NOSORT, nullptr, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        hl_intern(candidates, found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
}

int hl_open_regular(const char *path, struct stat *status)
{
    /* Merely opening a device can set it off. */
    if (stat(path, status) != 0 || !S_ISREG(status->st_mode))
        return -1;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0 && fstat(file, status) != 0) {
        close(file);
        return -1;
    }
    return file;
}

/* Whether the folder PATH[0..LENGTH) followed by ".." leads back to where it started. */
static bool can_step_back(char *path, size_t length)
{
    struct stat status;

    path[length] = '\0';
    return length && path[length - 1] != '/' && strcmp(lbasename(path), "..") != 0 &&
           (path[0] != '/' || lstat(path, &status) != 0 || !S_ISLNK(status.st_mode));
}

const char *hl_join_path(struct hl_strings *strings, const char *folder, const char *file)
{
    char *whole =
        folder && *folder && file[0] != '/' ? concat(folder, "/", file, nullptr) : xstrdup(file);
    char *path = xstrdup(whole), *position;
    size_t root = whole[0] == '/', length = root;

    for (char *part = strtok_r(whole, "/", &position); part;
         part = strtok_r(nullptr, "/", &position)) {
        if (strcmp(part, "..") == 0 && can_step_back(path, length)) {
            length = lbasename(path) - path;
            length -= length > root;
        } else if (strcmp(part, ".") != 0) {
            if (length > root)
                path[length++] = '/';
            length = stpcpy(path + length, part) - path;
        }
    }
    const char *result = hl_intern_bytes(strings, path, length);
    free(whole);
    free(path);
    return result;
}

/* Files that appear whole or not at all. Call these inside an errand. Results are 0 or -errno. */
#ifndef HL_RUNTIME_FILES_H
#define HL_RUNTIME_FILES_H

#include <limits.h>
#include <stdbool.h>

/* Makes a hidden, empty file in PATH's folder, and that folder if it is missing. Returns a
 * descriptor to read and write it, or -errno. */
long hl_create_beside(const char *path, char temporary[PATH_MAX]);

/* Renames FROM to TO, or fails with -EEXIST if TO exists. */
long hl_rename_if_free(const char *from, const char *to);

long hl_rename(const char *from, const char *to);
void hl_remove(const char *path);

/* Has WRITE fill a new file, which then takes the place of PATH. */
long hl_replace_file(const char *path, long (*write)(long fd, const void *), const void *argument);

/* Whether FD lies on a local filesystem, where touching a mapped, allocated page cannot fail. */
bool hl_is_on_local_filesystem(long fd);

/* Finds the program NAME as execvp would, in the colon-separated FOLDERS (NULL for the default). */
bool hl_search_folders(const char *name, const char *folders, char path[PATH_MAX]);

#endif

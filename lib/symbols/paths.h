/* Where files that a profile or its debug info names may be found today. */
#ifndef HL_SYMBOLS_PATHS_H
#define HL_SYMBOLS_PATHS_H

#include "base/intern.h"
#include "symbols/symbols.h"

#include <sys/stat.h>

/* The candidates are the texts of a pool, in order of preference and each once. */

/* Adds PATH as each of the options' maps rewrites it, and then as it is. */
void hl_add_mapped_paths(struct hl_strings *candidates, const struct hl_symbol_options *options,
                         const char *path);

/* Adds, for each of FOLDERS, ever shorter tails of PATH below it, down to the base name. */
void hl_add_moved_paths(struct hl_strings *candidates, const char *const *folders,
                        size_t folder_count, const char *path);

/* Adds the files that the living process PID holds, even if they have been deleted. */
void hl_add_held_paths(struct hl_strings *candidates, int pid);

/* Opens PATH for reading if it is a regular file, and never waits on a pipe. Returns -1 if not. */
int hl_open_regular(const char *path, struct stat *status);

/* FILE, below FOLDER if it is relative, without its needless "." and ".."; kept in STRINGS.
 * FOLDER may be nullptr. */
const char *hl_join_path(struct hl_strings *strings, const char *folder, const char *file);

#endif

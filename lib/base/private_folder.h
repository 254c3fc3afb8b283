/* A node-local folder for caches and locks, which no other user can read or tamper with. */
#ifndef HL_BASE_PRIVATE_FOLDER_H
#define HL_BASE_PRIVATE_FOLDER_H

#include "base/error.h"

/* Makes hotline-UID in $TMPDIR or /tmp if need be, and returns its path, to be freed. Returns
 * nullptr if that name is a link, belongs to someone else or is open to others. Ranks may race
 * here. */
char *hl_private_folder(struct hl_error *error);

/* The same for a folder at PATH, whose parent exists. */
bool hl_make_private_folder(const char *path, struct hl_error *error);

#endif

/* Finds the library that belongs to this command. */
#ifndef HL_LAUNCH_LIBRARY_H
#define HL_LAUNCH_LIBRARY_H

#include "base/error.h"

#define HL_LIBRARY_NAME "libhotline.so"

/* The absolute path of this command, to be freed; nullptr if /proc does not tell. */
char *hl_own_path(void);

/* A path to COMMAND's library that LD_PRELOAD can hold, to be freed; or nullptr. */
char *hl_find_library(const char *command, struct hl_error *error);

#endif

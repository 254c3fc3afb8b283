/* pc_hits_N.txt without names or lines, for when there is nothing to resolve or no command to do
 * it. */
#ifndef HL_RUNTIME_RAW_TEXT_H
#define HL_RUNTIME_RAW_TEXT_H

#include "runtime/record/image.h"

/* Returns 0 or -errno. Signal-safe. */
long hl_write_raw_text(const struct hl_image *image, const char *path);

#endif

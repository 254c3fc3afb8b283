/* Finds the file that an image was loaded from, without opening anything. */
#ifndef HL_RUNTIME_UNWIND_PATH_H
#define HL_RUNTIME_UNWIND_PATH_H

#include "runtime/unwind/loader.h"

#include <linux/limits.h>

/* Fills in RECORD's path, which has room for PATH_MAX bytes, and its file's size and time. */
void hl_elf_image_find_file(const struct hl_elf_image *image, struct hl_module_record *record);

#endif

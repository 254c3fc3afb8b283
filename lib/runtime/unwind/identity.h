/* Gives each file that code was loaded from a number and a record, for good. */
#ifndef HL_RUNTIME_UNWIND_IDENTITY_H
#define HL_RUNTIME_UNWIND_IDENTITY_H

#include "runtime/unwind/loader.h"

/* The number of IMAGE's file, or HL_NO_MODULE if there is no room for another.
 * Stores where its build id lies in memory, or 0. */
unsigned hl_elf_image_identify(const struct hl_elf_image *image, uintptr_t *build_id_address);

#endif

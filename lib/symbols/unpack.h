/* Distributions compress their debug files. libbfd and libdw would each inflate all of one, in
 * every worker and every run; so the parts that they need are inflated once, into the cache. */
#ifndef HL_SYMBOLS_UNPACK_H
#define HL_SYMBOLS_UNPACK_H

#include "symbols/binary.h"

/* Whether FILE is compressed, and has no plain copy yet. */
bool hl_is_packed(const struct hl_elf *file);

/* The path of a plain copy of FILE's DWARF, or else its own; to be freed. */
char *hl_unpacked_path(const struct hl_elf *file);

#endif

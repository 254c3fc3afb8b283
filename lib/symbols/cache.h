/* Keeps what was slow to find out, in $XDG_CACHE_HOME/hotline or else in the private folder. Where
 * neither can be had, there is no cache and everything still works. */
#ifndef HL_SYMBOLS_CACHE_H
#define HL_SYMBOLS_CACHE_H

#include "symbols/binary.h"
#include "symbols/payload.h"

/* Where to keep something derived from FILE; to be freed. nullptr if there is no cache. The name
 * changes with the file, and with hotline's version. */
char *hl_cache_path(const struct hl_elf *file, const char *suffix);

/* Removes what was used longest ago, until the cache is within its size. */
void hl_cache_trim(void);

/* Opens the file of the module's earlier answers. Returns its descriptor, or -1. */
int hl_cache_open(const struct hl_symbols *symbols);

/* Stores the wanted answers that FILE has gained since it was last read. */
void hl_cache_read(int file, struct hl_resolver *resolver);

/* The caller holds the lock on FILE. */
void hl_cache_append(int file, struct hl_payload payload);

#endif

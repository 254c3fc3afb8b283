/* Reads DWARF in child processes. libbfd is not thread-safe and may crash
 * on a damaged file: a worker that fails costs only the lines of its share. */
#ifndef HL_SYMBOLS_WORKERS_H
#define HL_SYMBOLS_WORKERS_H

#include "symbols/store.h"

/* What is missing for one module that has DWARF. */
struct hl_task {
    struct hl_symbols *symbols;
    struct hl_entries entries; /* outlined, and in order of address */
    int cache;                 /* from hl_cache_open */
};

/* Gives the entries their lines, and the stored bodies around them their rows. What is found also
 * goes into the caches. */
void hl_run_tasks(const struct hl_task *tasks, size_t count);

#endif

/* Which functions are worth their place in a profile. */
#ifndef HL_SYMBOLS_HOT_H
#define HL_SYMBOLS_HOT_H

#include "symbols/store.h"

/* One sampled entry for each hot function of the module, hottest first. WANTED are all its wanted
 * entries, by address. A function is hot if it has a hundredth of the job's samples, or else fits
 * into the module's part of CODE_BUDGET bytes. */
struct hl_entries hl_hot_functions(const struct hl_symbols *symbols, struct hl_entries wanted);

#endif

/* Which functions are worth their place in a profile. */
#ifndef HL_SYMBOLS_HOT_H
#define HL_SYMBOLS_HOT_H

#include "symbols/store.h"

/* One entry for each hot function of the module, hottest first. WANTED are all its wanted entries,
 * by address. A function is hot if it has a hundredth of the job's samples. As far as a budget
 * goes, so are the other sampled ones, and those that call a twentieth. */
struct hl_entries hl_hot_functions(const struct hl_symbols *symbols, struct hl_entries wanted);

/* Whether the function at START is hot. The first call stores the bodies of all that are. */
bool hl_is_hot(struct hl_symbols *symbols, uint64_t start);

#endif

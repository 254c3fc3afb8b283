/* In C++, most functions have a sequence of their own in the unit's line program, and few of them
 * are sampled. Neither libbfd nor libdw can skip one. */
#ifndef HL_SYMBOLS_SEQUENCES_H
#define HL_SYMBOLS_SEQUENCES_H

#include "symbols/units.h"

/* Cuts UNIT's line program down to the sequences that hold its entries, in this process's private
 * mapping of the file. It stays whole if it is not laid out as assemblers do it. */
void hl_drop_other_sequences(struct hl_dwarf *dwarf, struct hl_unit *unit);

#endif

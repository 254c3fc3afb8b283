/* libbfd reads every entry of a unit, and every unit before it, to answer for one address. So it is
 * shown an excerpt: units that hold nothing but the sampled functions. */
#ifndef HL_SYMBOLS_EXCERPT_H
#define HL_SYMBOLS_EXCERPT_H

#include "symbols/units.h"

typedef HL_VECTOR(uint8_t) hl_section_copy;

/* Starts zeroed. */
struct hl_excerpt {
    hl_section_copy info, abbreviations; /* for .debug_info and .debug_abbrev */
};

/* Appends UNIT with FUNCTIONS, which are among its entries, and all that is inlined into them. */
void hl_excerpt_add(struct hl_excerpt *excerpt, struct hl_dwarf *dwarf, struct hl_unit *unit,
                    hl_dies functions);

/* Leaves it empty. */
void hl_excerpt_free(struct hl_excerpt *excerpt);

#endif

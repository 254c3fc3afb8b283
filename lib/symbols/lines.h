/* Source lines, through libbfd. Only workers call this: see workers.h. */
#ifndef HL_SYMBOLS_LINES_H
#define HL_SYMBOLS_LINES_H

#include "symbols/units.h"

/* Answers the entries of UNITS, which have been outlined, with their inlined frames and lines.
 * Then does as hl_add_rows. Of UNITS, only the entries are valid afterwards. */
void hl_find_lines(struct hl_dwarf *dwarf, struct hl_units units, struct hl_bodies *changed);

#endif

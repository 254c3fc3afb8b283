/* Source lines, through libbfd. For workers only (workers.h): no memory is given back. */
#ifndef HL_SYMBOLS_LINES_H
#define HL_SYMBOLS_LINES_H

#include "symbols/units.h"

/* Answers the entries of UNITS, which have been outlined, with their inlined frames and lines. */
void hl_find_lines(struct hl_dwarf *dwarf, struct hl_units units);

#endif

/* A unit's line table as libdw reads it: to check libbfd's files, and for whole functions. */
#ifndef HL_SYMBOLS_LINE_TABLE_H
#define HL_SYMBOLS_LINE_TABLE_H

#include "symbols/units.h"

struct hl_line_table {
    struct hl_dwarf *dwarf;
    const char *folder;
    Dwarf_Lines *lines;
    size_t count;
    uint64_t trusted_from; /* below this address, no reader can tell which lines are real */
};

struct hl_line_table hl_line_table_of(struct hl_dwarf *dwarf, struct hl_unit *unit);

/* Without a file if there is no row that can be trusted. */
struct hl_row hl_line_table_row(const struct hl_line_table *table, uint64_t address);

/* Gives the stored bodies around the entries of UNITS their rows. Appends those that had none to
 * CHANGED, unless it is nullptr. */
void hl_add_rows(struct hl_dwarf *dwarf, struct hl_units units, struct hl_bodies *changed);

#endif

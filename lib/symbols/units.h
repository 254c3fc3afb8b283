/* A module's compilation units, through libdw. */
#ifndef HL_SYMBOLS_UNITS_H
#define HL_SYMBOLS_UNITS_H

#include "symbols/binary.h"
#include "symbols/store.h"

#include <elfutils/libdw.h>

struct hl_unit {
    Dwarf_Die root;
    uint64_t offset, size;     /* in .debug_info */
    const char *folder;        /* where it was compiled, or NULL */
    struct hl_entries entries; /* those that lie in it, by address */
};

struct hl_units {
    struct hl_unit *at;
    size_t count, capacity;
};

struct hl_dwarf {
    struct hl_symbols *symbols;
    struct hl_elf file, shared_file; /* dwz moves what files have in common into the second */
    Dwarf *dwarf, *shared;
    bool incomplete; /* a file that it refers to is missing, so answers may improve */
    struct hl_map path_ids;
};

/* That of the module's open binary; NULL if it cannot be read. */
struct hl_dwarf *hl_dwarf_of(struct hl_symbols *symbols);
void hl_dwarf_close(struct hl_dwarf *dwarf);

/* The units that ENTRIES, which are in order of address, lie in; in the order of the file. */
struct hl_units hl_dwarf_units(struct hl_dwarf *dwarf, struct hl_entries entries);
void hl_units_free(struct hl_units units);

/* Starts zeroed. */
struct hl_covered {
    size_t first, stop; /* indices of entries */
    ptrdiff_t position;
    Dwarf_Addr base;
};

/* Moves on to the next run of ENTRIES, which are in order of address, in the code of DIE. */
bool hl_next_covered(Dwarf_Die *die, struct hl_entries entries, struct hl_covered *covered);

/* Whether UNIT can be read without the units around it. */
bool hl_unit_stands_alone(struct hl_unit *unit);

/* The module's own copy of the whole path, for a NAME that libdw gave in a unit from FOLDER. */
const char *hl_dwarf_path(struct hl_dwarf *dwarf, const char *folder, const char *name);

/* NULL if ROOT, a unit's, does not say where it was compiled. */
const char *hl_dwarf_folder(Dwarf_Die *root);

/* The line table's row for ADDRESS; without a file if there is none. */
struct hl_row hl_dwarf_row(struct hl_dwarf *dwarf, struct hl_unit *unit, uint64_t address);

/* Gives BODY, which lies in UNIT, its rows. Returns false if there are none. */
bool hl_dwarf_add_rows(struct hl_dwarf *dwarf, struct hl_unit *unit, struct hl_body *body);

#endif

/* A module's compilation units, through libdw. */
#ifndef HL_SYMBOLS_UNITS_H
#define HL_SYMBOLS_UNITS_H

#include "symbols/binary.h"
#include "symbols/store.h"

#include <elfutils/libdw.h>

typedef HL_VECTOR(Dwarf_Die) hl_dies;

struct hl_unit {
    Dwarf_Die root;
    uint64_t offset, size;     /* in .debug_info */
    const char *folder;        /* where it was compiled, or nullptr */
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

/* That of the module's open binary; nullptr if it cannot be read. */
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

/* Frees all that libdw has read so far, so that the memory can be used again. Of all units, only
 * those in KEPT stay valid. */
void hl_dwarf_forget(struct hl_dwarf *dwarf, struct hl_units kept);

/* Inflated, if it is compressed in the file. */
struct hl_text hl_dwarf_section(const struct hl_dwarf *dwarf, const char *name);

/* The module's own copy of the whole path, for a NAME that libdw gave in a unit from FOLDER. */
const char *hl_dwarf_path(struct hl_dwarf *dwarf, const char *folder, const char *name);

/* nullptr if ROOT, a unit's, does not say where it was compiled. */
const char *hl_dwarf_folder(Dwarf_Die *root);

/* Linkers mark dropped code with the addresses 0 and 1, where an ELF header lies. */
static inline bool hl_is_dropped(uint64_t start)
{
    return start <= 1;
}

#endif

/* What DWARF's entries say about the functions of one unit. */
#ifndef HL_SYMBOLS_DECLARATIONS_H
#define HL_SYMBOLS_DECLARATIONS_H

#include "symbols/units.h"

/* Starts with the first three filled in, and the rest zeroed. */
struct hl_declarations {
    struct hl_dwarf *dwarf;
    struct hl_unit *unit;
    Dwarf_Die tree; /* the unit's root, or that of its split part */

    HL_VECTOR(const struct hl_function *) functions;
    HL_VECTOR(hl_dies) families; /* DWARF has no link from a child to its parent */
    struct hl_map function_ids, family_ids;
};

/* The function whose code, or inlined copy, is DIE; nullptr if it has no name. SYMBOL is what the
 * symbol table says of the same code, or nullptr for an inlined copy. */
const struct hl_function *hl_declared_function(struct hl_declarations *declarations, Dwarf_Die *die,
                                               const struct hl_function *symbol);

/* The file and line of the call that the inlined copy DIE stands for. */
struct hl_source_frame hl_declared_call(struct hl_declarations *declarations, Dwarf_Die *die);

void hl_declarations_free(struct hl_declarations *declarations);

#endif

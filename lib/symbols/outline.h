/* What a module's code and symbol tables say, without its DWARF. Its binary is open. */
#ifndef HL_SYMBOLS_OUTLINE_H
#define HL_SYMBOLS_OUTLINE_H

#include "symbols/store.h"

/* Answers ENTRIES with one frame each, and with all that their instructions tell. */
void hl_outline_entries(struct hl_symbols *symbols, struct hl_entries entries);

/* Stores the bodies, without rows, of the functions around ENTRIES that have none yet. */
void hl_outline_bodies(struct hl_symbols *symbols, struct hl_entries entries);

/* Adds to ENTRIES every address in BODY where a stack could have a frame. */
void hl_add_possible_frames(struct hl_symbols *symbols, const struct hl_body *body,
                            struct hl_entries *entries);

#endif

/* The functions around an address, with their qualified names and where they are defined. libbfd
 * tells neither of those, and nothing at all about functions under split DWARF. */
#ifndef HL_SYMBOLS_SCOPES_H
#define HL_SYMBOLS_SCOPES_H

#include "symbols/units.h"

struct hl_scopes;

/* Finds the functions around all of UNIT's entries, in one walk. */
struct hl_scopes *hl_scopes_find(struct hl_dwarf *dwarf, struct hl_unit *unit);
void hl_scopes_free(struct hl_scopes *scopes);

/* The machine-code functions that were found; to be freed. */
hl_dies hl_scopes_functions(const struct hl_scopes *scopes);

/* Fills in FRAMES, which has room for HL_MAX_INLINE_DEPTH, for the unit's entry number INDEX, and
 * returns how many there are: at least one. The innermost gets no file and line. */
size_t hl_scopes_frames(struct hl_scopes *scopes, size_t index, struct hl_source_frame *frames);

#endif

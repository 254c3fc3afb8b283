/* Fills the store from binaries, at the least cost: first from the cache, then from symbol tables,
 * and only then from DWARF. hl_resolver_run is here. */
#ifndef HL_SYMBOLS_LOOKUP_H
#define HL_SYMBOLS_LOOKUP_H

#include "symbols/store.h"

/* Stores the bodies of the functions around ENTRIES, as far as the binary is here. */
void hl_look_up_bodies(struct hl_symbols *symbols, struct hl_entries entries);

/* The same for one. Whoever asks for a cold function will ask for more, so that is prepared. */
void hl_look_up_body(struct hl_symbols *symbols, struct hl_entry *entry);

/* Closes the module's files, if they are open. */
void hl_look_up_done(struct hl_symbols *symbols);

#endif

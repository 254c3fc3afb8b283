/* Names for addresses without DWARF: from symbol tables, linkage stubs, unwind tables and perf
 * maps.
 *
 * The addresses are sorted, and each table is read once, in its own order: that is quicker than
 * sorting a million symbols. libbfd would scan them for each address, and hides their sizes. */
#ifndef HL_SYMBOLS_SYMTAB_H
#define HL_SYMBOLS_SYMTAB_H

#include "symbols/store.h"

struct hl_symbol {
    uint64_t address;     /* the question */
    uint64_t start, size; /* of the function around it; 0 if unknown */
    const char *name;     /* or nullptr. For a slot, the function whose address it holds */
    bool is_stub;         /* it only jumps to the function that has the name */
    bool is_global;
};

struct hl_symbol_batch {
    struct hl_symbol *at; /* to be freed */
    size_t count, capacity;
};

void hl_batch_ask(struct hl_symbol_batch *batch, uint64_t address);

/* Answers all that was asked, from the module's open binary. */
void hl_batch_answer(struct hl_symbol_batch *batch, struct hl_symbols *symbols);

/* ADDRESS was asked. */
const struct hl_symbol *hl_batch_find(const struct hl_symbol_batch *batch, uint64_t address);

#endif

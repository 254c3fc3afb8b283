/* Asks libbfd for the lines of addresses. One thread at a time may use it. */
#ifndef HL_SYMBOLS_LIBBFD_H
#define HL_SYMBOLS_LIBBFD_H

#include "symbols/excerpt.h"

struct bfd;

/* The lines of one address, innermost first, without functions. The files are as libbfd spells
 * them, and last until it is closed. */
struct hl_chain {
    size_t depth;
    struct hl_source_frame frames[HL_MAX_INLINE_DEPTH];
};

/* Opens DWARF's file with EXCERPT, which must outlive it, in place of its units. nullptr if libbfd
 * cannot read it; the other two take that as a file without lines. */
struct bfd *hl_bfd_open(struct hl_dwarf *dwarf, const struct hl_excerpt *excerpt);
void hl_bfd_lines(struct bfd *file, uint64_t address, struct hl_chain *chain);
void hl_bfd_close(struct bfd *file);

#endif

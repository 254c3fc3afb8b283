/* Where a loop is written. Its instructions have the lines of all that was inlined into it, and
 * only the sampled ones have the calls that led there. */
#ifndef HL_SYMBOLS_LOOP_LINES_H
#define HL_SYMBOLS_LOOP_LINES_H

#include "base/vector.h"
#include "symbols/symbols.h"

struct hl_loop_evidence {
    const struct hl_instruction *branch;                   /* the one that closes it; has a line */
    HL_VECTOR(const struct hl_instruction *) instructions; /* without those of inner loops */
    HL_VECTOR(const struct hl_location *) samples;         /* with those of inner loops */
};

/* Fills in LOOP's file and lines. */
void hl_place_loop(struct hl_loop *loop, const struct hl_loop_evidence *evidence);

#endif

/* What a loop's instructions and samples say about it. */
#ifndef HL_SYMBOLS_LOOP_EVIDENCE_H
#define HL_SYMBOLS_LOOP_EVIDENCE_H

#include "symbols/store.h"

struct hl_loop_evidence {
    const struct hl_instruction *branch;                   /* the one that closes it */
    HL_VECTOR(const struct hl_instruction *) instructions; /* without those of inner loops */
    HL_VECTOR(const struct hl_location *) samples;         /* with those of inner loops */
};

/* Fills in LOOP's file and lines. The branch has a line. */
void hl_place_loop(struct hl_loop *loop, const struct hl_loop_evidence *evidence);

/* Fills in LOOP's arithmetic, label and mnemonics. */
void hl_label_loop(struct hl_symbols *symbols, struct hl_loop *loop,
                   const struct hl_loop_evidence *evidence);

#endif

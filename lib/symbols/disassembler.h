/* libopcodes, for this machine's CPU or, with binutils-multiarch, for the other. */
#ifndef HL_SYMBOLS_DISASSEMBLER_H
#define HL_SYMBOLS_DISASSEMBLER_H

#include "symbols/cpu.h"

struct hl_decoded {
    unsigned size; /* at least 1 */
    char text[160];
    char mnemonic[24];
    uint64_t mentioned; /* the address in its operands, or 0 */
    bool direct;        /* it branches to or calls that address itself */
    enum hl_flow flow;
    struct hl_arithmetic arithmetic;
};

/* Fails if there is no disassembler for MACHINE here. libopcodes is not thread-safe, so one thread
 * at a time may use these two. */
bool hl_can_disassemble(unsigned machine, struct hl_error *error);

/* Decodes the instruction at ADDRESS, which lies in CODE. hl_can_disassemble has passed. */
void hl_disassemble(unsigned machine, struct hl_text code, uint64_t address,
                    struct hl_decoded *decoded);

#endif

/* What differs between instruction sets, for whichever CPU a profile was recorded on. */
#ifndef HL_SYMBOLS_CPU_H
#define HL_SYMBOLS_CPU_H

#include "symbols/symbols.h"

/* Bytes of a module, and the address of the first. */
struct hl_text {
    const uint8_t *bytes;
    uint64_t address, size;
};

/* An entry of the procedure linkage table, which jumps to the address in its slot. */
struct hl_stub {
    uint64_t start, size, slot;
};

enum hl_flow {
    HL_FLOW_NEXT,
    HL_FLOW_CALL,
    HL_FLOW_BRANCH, /* to its target, or on to the next instruction */
    HL_FLOW_JUMP,
    HL_FLOW_END, /* returns or traps */
    HL_FLOW_PADDING,
};

struct hl_cpu {
    const char *name;
    const char *vector_family; /* before the word "vectors" in a label, for those of fixed width */

    /* Where a call or jump that ended just before the address END would lead, or the slot that it
     * would go through; or 0. Instructions cannot be read backwards with certainty, so believe it
     * only if a function or a slot starts there. */
    uint64_t (*call_target)(struct hl_text code, uint64_t end);

    /* TABLE is a section of stubs; ENTRY_SIZE is from its header, and may be 0. */
    bool (*stub_at)(struct hl_text table, uint64_t entry_size, uint64_t address,
                    struct hl_stub *stub);

    /* Whether CODE holds the hint that a busy wait gives to the CPU. */
    bool (*has_spin_hint)(struct hl_text code);

    /* These read the disassembler's text. */
    enum hl_flow (*flow)(const char *mnemonic);
    struct hl_arithmetic (*arithmetic)(const char *mnemonic, const char *operands);
    bool (*is_prefix)(const char *word);
};

extern const struct hl_cpu hl_x86_64, hl_aarch64;

/* By ELF's EM_*; nullptr for any other CPU. */
const struct hl_cpu *hl_cpu_of(unsigned machine);

#endif

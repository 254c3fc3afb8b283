/* Splits an x86-64 instruction into its fields. */
#ifndef HL_RUNTIME_ARCH_X86_64_ENCODING_H
#define HL_RUNTIME_ARCH_X86_64_ENCODING_H

#include "runtime/arch/frames.h"

enum hl_x86_map { HL_X86_PLAIN, HL_X86_0F, HL_X86_0F38, HL_X86_0F3A };

/* Registers have the numbers of frames.h, and are HL_NO_REGISTER where there is none. */
struct hl_x86_encoding {
    unsigned size; /* 0 if the bytes are no instruction */
    unsigned map;  /* an enum hl_x86_map, or a later one of EVEX's */
    uint8_t opcode;
    uint8_t extension; /* ModRM's middle field, where it is a part of the opcode */
    bool wide;         /* operands have 64 bits */
    bool has_rex;
    uint8_t embedded; /* the register in the opcode's low bits */
    uint8_t reg, rm;  /* ModRM's two */
    uint8_t vex_reg;
    uint8_t base; /* of a memory operand that is just BASE + DISPLACEMENT */
    int32_t displacement;
    int32_t immediate; /* if it has at most 32 bits; 16 are unsigned */
};

struct hl_x86_encoding hl_x86_split(const uint8_t *code);

#endif

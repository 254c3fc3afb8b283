/* What an aarch64 instruction does to the flow of control and to the general registers. */
#include "runtime/arch/aarch64_registers.h"

#include <string.h>

enum { INSTRUCTION_SIZE = 4, SP_OR_ZERO = 31 };

/* Where an instruction names its registers. */
enum { RD = 0, RN = 5, RT2 = 10, RM = 16 };

static uint32_t field(uint32_t word, unsigned lowest, unsigned count)
{
    return word >> lowest & ((1U << count) - 1);
}

static int32_t signed_field(uint32_t word, unsigned lowest, unsigned count)
{
    int32_t sign = 1 << (count - 1);
    return ((int32_t)field(word, lowest, count) ^ sign) - sign;
}

static bool matches(uint32_t word, uint32_t mask, uint32_t pattern)
{
    return (word & mask) == pattern;
}

static unsigned register_or_sp(uint32_t word, unsigned place)
{
    return hl_aarch64_register(field(word, place, 5));
}

static unsigned register_or_zero(uint32_t word, unsigned place)
{
    return field(word, place, 5) == SP_OR_ZERO ? HL_NO_REGISTER : register_or_sp(word, place);
}

static void set(struct hl_instruction *instruction, unsigned reg, unsigned base, int32_t offset)
{
    hl_add_move(instruction, (struct hl_move){HL_MOVE_SET, reg, base, offset});
}

/* A load or a store of one register or two. */
struct access {
    bool loads, is_general, is_whole; /* whole: all 64 bits move */
    unsigned first, second, base;
    int32_t offset;
    enum { PLAIN_OFFSET, POST_INDEX, PRE_INDEX = 3 } mode; /* as both kinds encode it */
};

static void add_access(struct hl_instruction *instruction, struct access access)
{
    unsigned kind = access.loads ? HL_MOVE_LOAD : HL_MOVE_STORE;
    int32_t offset = access.mode == POST_INDEX ? 0 : access.offset;

    if (access.is_general && access.is_whole && !(access.loads && access.first == access.base)) {
        hl_add_move(instruction, (struct hl_move){kind, access.first, access.base, offset});
        if (access.second != HL_NO_REGISTER)
            hl_add_move(instruction,
                        (struct hl_move){kind, access.second, access.base, offset + 8});
    } else if (access.is_general && access.loads) {
        instruction->clobbered = hl_register_bit(access.first) | hl_register_bit(access.second);
    }
    if (access.mode == POST_INDEX || access.mode == PRE_INDEX)
        set(instruction, access.base, access.base, access.offset);
}

static void decode_memory(uint32_t word, struct hl_instruction *instruction)
{
    unsigned size = field(word, 30, 2), operation = field(word, 22, 2);
    struct access access = {.is_general = !field(word, 26, 1),
                            .first = register_or_zero(word, RD),
                            .second = HL_NO_REGISTER,
                            .base = register_or_sp(word, RN)};

    if (matches(word, 0x38000000, 0x28000000)) { /* ldp, stp */
        access.loads = operation & 1;
        access.is_whole = size == 2;
        access.second = register_or_zero(word, RT2);
        access.offset = signed_field(word, 15, 7) * (4 << (access.is_general ? size / 2 : size));
        access.mode = field(word, 23, 2);
    } else if (matches(word, 0x3b000000, 0x39000000) || matches(word, 0x3b200000, 0x38000000)) {
        bool is_scaled =
            field(word, 24, 1); /* ldr, str; or else their unscaled and indexing forms */
        access.loads = operation != 0;
        access.is_general &= !(size == 3 && operation == 2); /* prfm */
        access.is_whole = size == 3;
        access.offset =
            is_scaled ? (int32_t)field(word, 10, 12) << size : signed_field(word, 12, 9);
        access.mode = is_scaled ? 0 : field(word, 10, 2);
    } else if (access.is_general) { /* literal, by register, exclusive or atomic */
        access.loads = true;
        access.second =
            matches(word, 0x3f000000, 0x08000000) ? register_or_zero(word, RM) : HL_NO_REGISTER;
    } else if (matches(word, 0xbe800000, 0x0c800000)) { /* ld1 and the like, with a post-index */
        instruction->clobbered = hl_register_bit(access.base);
    }
    add_access(instruction, access);
}

static void decode_arithmetic(uint32_t word, struct hl_instruction *instruction)
{
    bool sets_flags = field(word, 29, 1);
    bool adds = matches(word, 0x1f000000, 0x11000000) || matches(word, 0x1f200000, 0x0b200000);
    bool masks = matches(word, 0x1f800000, 0x12000000) && field(word, 29, 2) != 3;

    if (matches(word, 0xbf800000, 0x91000000)) { /* add, sub with a constant */
        int32_t constant = (int32_t)field(word, 10, 12) << 12 * field(word, 22, 1);
        set(instruction, register_or_sp(word, RD), register_or_sp(word, RN),
            field(word, 30, 1) ? -constant : constant);
    } else if (matches(word, 0xffe0ffe0, 0xaa0003e0) &&
               field(word, RM, 5) != SP_OR_ZERO) { /* mov */
        set(instruction, register_or_zero(word, RD), register_or_sp(word, RM), 0);
    } else if (!matches(word, 0x1fe00000, 0x1a400000)) { /* ccmp has flags in the place of RD */
        instruction->clobbered = hl_register_bit(
            (adds && !sets_flags) || masks ? register_or_sp(word, RD) : register_or_zero(word, RD));
    }
}

static void decode_control(uint32_t word, uintptr_t address, struct hl_instruction *instruction)
{
    int64_t distance = 0;

    if (matches(word, 0x7c000000, 0x14000000)) { /* b, bl */
        instruction->flow = field(word, 31, 1) ? HL_FLOW_CALL : HL_FLOW_JUMP;
        distance = signed_field(word, 0, 26);
    } else if (matches(word, 0xff000000, 0x54000000) || matches(word, 0x7c000000, 0x34000000)) {
        instruction->flow = HL_FLOW_BRANCH; /* b.cond, cbz, tbz */
        distance = signed_field(word, 5, matches(word, 0x7e000000, 0x36000000) ? 14 : 19);
    } else if (matches(word, 0xfefff000, 0xd63f0000)) { /* blr, with or without authentication */
        instruction->flow = HL_FLOW_CALL;
        return;
    } else if (word == 0xd65f03c0 || matches(word, 0xfffffbff, 0xd65f0bff) || /* ret, retaa */
               matches(word, 0xffffffdf, 0xd61f0200)) { /* br x16, x17: the linker's stubs */
        instruction->flow = HL_FLOW_LEAVE;
        set(instruction, HL_PC, LINK_REGISTER, 0);
        return;
    } else if (matches(word, 0xffc00000, 0xd5000000) || word == 0xd4000001) { /* system; svc */
        bool reads = field(word, 21, 1);
        instruction->clobbered = hl_register_bit(reads ? register_or_zero(word, RD) : X0);
        return;
    } else {
        instruction->flow = HL_FLOW_LOST;
        return;
    }
    instruction->target = address + distance * INSTRUCTION_SIZE;
}

/* Few vector instructions write general registers. */
static void decode_vector(uint32_t word, struct hl_instruction *instruction)
{
    bool converts = matches(word, 0x5f20fc00, 0x1e200000) || matches(word, 0x5f200000, 0x1e000000);
    bool from_general = field(word, 17, 2) == 1 || field(word, 16, 3) == 7; /* scvtf; fmov */
    bool extracts = matches(word, 0xbfe0ec00, 0x0e002c00);                  /* smov, umov */
    bool counts = matches(word, 0xff20e000, 0x0420e000);                    /* cntd, incd */

    if (matches(word, 0xff20f800, 0x04205000)) /* addvl, addpl, rdvl */
        instruction->clobbered = hl_register_bit(register_or_sp(word, RD));
    else if ((converts && !from_general) || extracts || counts)
        instruction->clobbered = hl_register_bit(register_or_zero(word, RD));
}

/* For lazy binding, a linkage table pushes two words and jumps to the loader, which drops them. */
static bool enters_loader(const uint8_t *code)
{
    const uint32_t push = 0xa9bf7bf0; /* stp x16, x30, [sp, #-16]! */
    return memcmp(code - 4 * INSTRUCTION_SIZE, &push, sizeof push) == 0;
}

struct hl_instruction hl_arch_decode(const uint8_t *code, uintptr_t address)
{
    struct hl_instruction instruction = {.size = INSTRUCTION_SIZE};
    uint32_t word;

    memcpy(&word, code, sizeof word);
    if (address % INSTRUCTION_SIZE || matches(word, 0x9e000000, 0))
        instruction.flow = HL_FLOW_LOST;
    else if (matches(word, 0x1c000000, 0x14000000))
        decode_control(word, address, &instruction);
    else if (matches(word, 0x0a000000, 0x08000000))
        decode_memory(word, &instruction);
    else if (matches(word, 0x1c000000, 0x10000000) || matches(word, 0x0e000000, 0x0a000000))
        decode_arithmetic(word, &instruction);
    else
        decode_vector(word, &instruction);
    if (instruction.flow == HL_FLOW_LEAVE && enters_loader(code))
        set(&instruction, HL_SP, HL_SP, 16);
    return instruction;
}

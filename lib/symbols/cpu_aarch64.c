/* aarch64, with NEON and SVE. */
#include "symbols/cpu.h"

#include "base/intern.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

/* 0, which is no instruction, outside CODE. */
static uint32_t word_at(struct hl_text code, uint64_t address)
{
    uint32_t word = 0;

    if (address % 4 == 0 && code.size >= 4 && address - code.address <= code.size - 4)
        memcpy(&word, code.bytes + (address - code.address), 4);
    return word;
}

static uint64_t sign_extended(uint64_t value, unsigned bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

static uint64_t call_target(struct hl_text code, uint64_t end)
{
    uint32_t word = word_at(code, end - 4);
    bool is_b_or_bl = (word & 0x7c000000) == 0x14000000;

    return is_b_or_bl ? end - 4 + 4 * sign_extended(word, 26) : 0;
}

/* A stub is [bti c,] adrp x16, ldr x17, add x16, [autia1716,] br x17. */
static bool stub_at(struct hl_text table, uint64_t, uint64_t address, struct hl_stub *stub)
{
    const uint32_t bti_c = 0xd503245f, br_x17 = 0xd61f0220;
    uint64_t at = (address & ~UINT64_C(3)) + (word_at(table, address) == bti_c ? 4 : 0);

    for (int step = 0; step < 5; step++, at -= 4) {
        uint32_t adrp = word_at(table, at), ldr = word_at(table, at + 4);
        if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
            continue;
        uint64_t pages = sign_extended((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);
        stub->slot = (at & ~UINT64_C(0xfff)) + (pages << 12) + 8 * (ldr >> 10 & 0xfff);
        stub->start = word_at(table, at - 4) == bti_c ? at - 4 : at;
        stub->size = at + (word_at(table, at + 12) == br_x17 ? 16 : 20) - stub->start;
        return address - stub->start < stub->size;
    }
    return false;
}

static bool has_spin_hint(struct hl_text code)
{
    const uint32_t yield = 0xd503203f, wfe = 0xd503205f, isb = 0xd5033fdf;

    for (uint64_t offset = -code.address % 4; offset < code.size; offset += 4) {
        uint32_t word = word_at(code, code.address + offset);
        if (word == yield || word == wfe || word == isb)
            return true;
    }
    return false;
}

static enum hl_flow flow(const char *mnemonic)
{
    if (hl_starts_with_one_of(mnemonic, "b. bc. cbz cbnz tbz tbnz"))
        return HL_FLOW_BRANCH;
    if (hl_is_one_of(mnemonic, "b br braa brab braaz brabz"))
        return HL_FLOW_JUMP;
    if (hl_starts_with(mnemonic, "bl"))
        return HL_FLOW_CALL;
    if (hl_is_one_of(mnemonic, "ret retaa retab brk udf"))
        return HL_FLOW_END;
    return strcmp(mnemonic, "nop") == 0 ? HL_FLOW_PADDING : HL_FLOW_NEXT;
}

/* The width of the first whole vector register among OPERANDS: z0.s, v0.4s or q0. */
static uint16_t register_bits(const char *operands)
{
    for (const char *at = operands; (at = strpbrk(at, "zvq")); at++) {
        if (!isdigit((unsigned char)at[1]) || (at > operands && isalnum((unsigned char)at[-1])))
            continue;
        if (*at != 'v')
            return *at == 'z' ? HL_SCALABLE_BITS : 128;
        const char *shape = at + 1 + strspn(at + 1, "0123456789");
        if (hl_starts_with_one_of(shape, ".16b .8h .4s .2d"))
            return 128;
        if (hl_starts_with_one_of(shape, ".8b .4h .2s"))
            return 64;
    }
    return 0;
}

static struct hl_arithmetic arithmetic(const char *mnemonic, const char *operands)
{
    uint16_t bits = register_bits(operands);

    if (hl_starts_with_one_of(mnemonic, "fmov fcvt fcsel fdup fcpy mov dup ins zip uzp trn ext") ||
        strstr(operands, "[sp"))
        return (struct hl_arithmetic){};
    return (struct hl_arithmetic){hl_starts_with_one_of(mnemonic, "f bfdot bfml bfmmla"), bits};
}

static bool is_prefix(const char *)
{
    return false;
}

const struct hl_cpu hl_aarch64 = {
    .name = "aarch64",
    .vector_family = "NEON ",
    .call_target = call_target,
    .stub_at = stub_at,
    .has_spin_hint = has_spin_hint,
    .flow = flow,
    .arithmetic = arithmetic,
    .is_prefix = is_prefix,
};

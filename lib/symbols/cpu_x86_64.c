/* x86-64, in the AT&T syntax. */
#include "symbols/cpu.h"

#include "base/intern.h"
#include "base/text.h"

#include <string.h>

enum { CALL = 0xe8, JUMP = 0xe9, INDIRECT = 0xff, CALL_SLOT = 0x15, JUMP_SLOT = 0x25 };

/* The address that the 32-bit displacement before END leads to. */
static uint64_t displaced(struct hl_text code, uint64_t end)
{
    int32_t displacement;

    memcpy(&displacement, code.bytes + (end - code.address) - 4, 4);
    return end + displacement;
}

static uint64_t call_target(struct hl_text code, uint64_t end)
{
    uint64_t offset = end - code.address;

    if (offset < 5 || offset > code.size)
        return 0;
    uint8_t last = code.bytes[offset - 5];
    bool through_slot = offset > 5 && code.bytes[offset - 6] == INDIRECT &&
                        (last == CALL_SLOT || last == JUMP_SLOT);
    return through_slot || last == CALL || last == JUMP ? displaced(code, end) : 0;
}

static bool stub_at(struct hl_text table, uint64_t entry_size, uint64_t address,
                    struct hl_stub *stub)
{
    static const uint8_t endbr64[] = {0xf3, 0x0f, 0x1e, 0xfa}, bnd = 0xf2;
    uint64_t size = entry_size == 8 ? 8 : 16, offset = (address - table.address) / size * size;

    if (offset + size > table.size)
        return false;
    const uint8_t *jump = table.bytes + offset;
    jump += size == 16 && memcmp(jump, endbr64, sizeof endbr64) == 0 ? sizeof endbr64 : 0;
    jump += *jump == bnd;
    *stub = (struct hl_stub){table.address + offset, size,
                             displaced(table, table.address + (jump - table.bytes) + 6)};
    return jump[0] == INDIRECT && jump[1] == JUMP_SLOT;
}

static bool has_spin_hint(struct hl_text code)
{
    return memmem(code.bytes, code.size, "\xf3\x90", 2) != nullptr;
}

static enum hl_flow flow(const char *mnemonic)
{
    if (hl_starts_with(mnemonic, "jmp"))
        return HL_FLOW_JUMP;
    if (hl_starts_with_one_of(mnemonic, "j loop"))
        return HL_FLOW_BRANCH;
    if (hl_starts_with(mnemonic, "call"))
        return HL_FLOW_CALL;
    if (hl_starts_with_one_of(mnemonic, "ret ud2 hlt int3"))
        return HL_FLOW_END;
    /* The two-byte no-op is written as an exchange. */
    return hl_starts_with_one_of(mnemonic, "nop xchg") ? HL_FLOW_PADDING : HL_FLOW_NEXT;
}

static uint16_t register_bits(const char *operands)
{
    if (!strchr(operands, 'm'))
        return 0;
    return strstr(operands, "%zmm")   ? 512
           : strstr(operands, "%ymm") ? 256
           : strstr(operands, "%xmm") ? 128
                                      : 0;
}

static struct hl_arithmetic arithmetic(const char *mnemonic, const char *operands)
{
    static const char x87[] = "fadd fiadd fsub fisub fmul fimul fdiv fidiv fsqrt fsin fcos fptan "
                              "fpatan fprem fyl2x f2xm1 fscale fcom fucom";
    static const char floating[] =
        "add sub mul div sqrt rsqrt rcp min max fm fnm hadd hsub dp round "
        "rndscale getexp getmant scalef range reduce cmp comi ucomi";
    static const char integer[] =
        "padd psub pmul pmadd pmin pmax pcmp psll psrl psra prol pror pavg "
        "pabs psad pdp pternlog ptest phadd pgather gather pscatter scatter";
    static const char packed_moves[] = "movap movup movdq movntp movntdq lddqu maskmov pmaskmov";
    const char *name = mnemonic + (mnemonic[0] == 'v');
    uint16_t bits = register_bits(operands);

    if (!bits)
        return (struct hl_arithmetic){.floating = hl_starts_with_one_of(mnemonic, x87)};
    if (hl_starts_with_one_of(name, floating))
        return (struct hl_arithmetic){true, name[strlen(name) - 2] == 'p' ? bits : 0};
    bool is_vector = hl_starts_with_one_of(name, integer) ||
                     (hl_starts_with_one_of(name, packed_moves) && strchr(operands, '(') &&
                      !strstr(operands, "(%rsp)") && !strstr(operands, "(%rip)"));
    return (struct hl_arithmetic){false, is_vector ? bits : 0};
}

static bool is_prefix(const char *word)
{
    return hl_is_one_of(word, "notrack bnd rep repz repnz lock data16 addr32 cs ds {evex} {vex}");
}

const struct hl_cpu hl_x86_64 = {
    .name = "x86-64",
    .vector_family = "",
    .call_target = call_target,
    .stub_at = stub_at,
    .has_spin_hint = has_spin_hint,
    .flow = flow,
    .arithmetic = arithmetic,
    .is_prefix = is_prefix,
};

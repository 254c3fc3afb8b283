#include "runtime/arch/x86_64_encoding.h"
#include "runtime/arch/x86_64_registers.h"

#include <string.h>

/* What follows each opcode, sixteen to a row:
 *   .  nothing            b  a byte            w  two bytes           e  three bytes
 *   d  four bytes         z  four or two       v  eight, four or two  a  an address
 *   m  ModRM              B  ModRM and b       Z  ModRM and z         t  ModRM, and more for test
 *   p  (it is a prefix)   x  (it is invalid, or an escape) */
// clang-format off
static const char plain_forms[] =
    "mmmmbzxxmmmmbzxx" "mmmmbzxxmmmmbzxx" "mmmmbzpxmmmmbzpx" "mmmmbzpxmmmmbzpx"
    "xxxxxxxxxxxxxxxx" "................" "xxxmppppzZbB...." "bbbbbbbbbbbbbbbb"
    "BZxBmmmmmmmmmmmm" "..........x....." "aaaa....bz......" "bbbbbbbbvvvvvvvv"
    "BBw.xxBZe.w..bx." "mmmmxxx.mmmmmmmm" "bbbbbbbbddxb...." "p.pp..tt......mm";
static const char forms_after_0f[] =
    "mmmmx.....x.xm.B" "mmmmmmmmmmmmmmmm" "mmmmxxxxmmmmmmmm" "......x.xxxxxxxx"
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mmmmmmmm"
    "dddddddddddddddd" "mmmmmmmmmmmmmmmm" "...mBmxx...mBmmm" "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
// clang-format on

enum { MAX_SIZE = 15, REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

struct parser {
    const uint8_t *next;
    unsigned rex;
    bool short_operands;
    bool odd_addresses; /* 32 bits wide, or in a segment */
    bool short_addresses;
};

static uint8_t register_named(unsigned low_bits, bool extended)
{
    static const uint8_t numbers[] = {RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI,
                                      R8,  R9,  R10, R11, R12, R13, R14, R15};

    return numbers[(low_bits & 7) + (extended ? 8 : 0)];
}

static int32_t take_number(struct parser *parser, unsigned size)
{
    int32_t number = 0;

    if (size == 1)
        number = (*parser->next ^ 0x80) - 0x80;
    else if (size == 2 || size == 4)
        memcpy(&number, parser->next, size);
    parser->next += size;
    return number;
}

static void take_prefixes(struct parser *parser)
{
    for (int i = 0; i < MAX_SIZE && plain_forms[*parser->next] == 'p'; i++) {
        uint8_t prefix = *parser->next++;
        parser->short_operands |= prefix == 0x66;
        parser->short_addresses |= prefix == 0x67;
        parser->odd_addresses |= prefix == 0x64 || prefix == 0x65 || prefix == 0x67;
    }
    if ((*parser->next & 0xf0) == 0x40)
        parser->rex = *parser->next++;
}

/* VEX and EVEX carry REX's bits and one more register, inverted. */
static void take_vector_prefix(struct parser *parser, struct hl_x86_encoding *encoding)
{
    const uint8_t *prefix = parser->next;
    bool is_short = prefix[0] == 0xc5, is_evex = prefix[0] == 0x62;
    unsigned third = (~prefix[is_short ? 1 : 2] >> 3) & 15;

    parser->rex = (~prefix[1] >> 5) & (is_short ? REX_R : REX_R | REX_X | REX_B);
    encoding->map = is_short ? HL_X86_0F : prefix[1] & 7;
    encoding->vex_reg = register_named(third, third & 8);
    parser->next += is_short ? 2 : is_evex ? 4 : 3;
}

/* Returns the opcode's form. */
static char take_opcode(struct parser *parser, struct hl_x86_encoding *encoding)
{
    const uint8_t *bytes = parser->next;

    if (bytes[0] == 0xc4 || bytes[0] == 0xc5 || bytes[0] == 0x62) {
        take_vector_prefix(parser, encoding);
        if (encoding->map == HL_X86_PLAIN)
            return 'x';
    } else if (bytes[0] == 0x0f) {
        encoding->map = bytes[1] == 0x38 ? HL_X86_0F38 : bytes[1] == 0x3a ? HL_X86_0F3A : HL_X86_0F;
        parser->next += encoding->map == HL_X86_0F ? 1 : 2;
    }
    encoding->opcode = *parser->next++;
    if (encoding->map == HL_X86_PLAIN)
        return plain_forms[encoding->opcode];
    if (encoding->map == HL_X86_0F)
        return forms_after_0f[encoding->opcode];
    return encoding->map == HL_X86_0F3A ? 'B' : 'm';
}

static void take_modrm(struct parser *parser, struct hl_x86_encoding *encoding)
{
    unsigned modrm = *parser->next++, mode = modrm >> 6, base = modrm & 7;
    bool has_sib = base == 4, indexed = false;

    encoding->extension = (modrm >> 3) & 7;
    encoding->reg = register_named(encoding->extension, parser->rex & REX_R);
    if (mode == 3) {
        encoding->rm = register_named(base, parser->rex & REX_B);
        return;
    }
    if (has_sib) {
        unsigned sib = *parser->next++;
        indexed = register_named(sib >> 3, parser->rex & REX_X) != RSP;
        base = sib & 7;
    }
    if (mode == 0 && base == 5) {
        encoding->base = has_sib ? HL_NO_REGISTER : RIP;
        encoding->displacement = take_number(parser, 4);
    } else {
        encoding->base = register_named(base, parser->rex & REX_B);
        encoding->displacement = take_number(parser, mode == 2 ? 4 : mode);
    }
    if (indexed || parser->odd_addresses)
        encoding->base = HL_NO_REGISTER;
}

static unsigned immediate_size(char form, const struct parser *parser,
                               const struct hl_x86_encoding *encoding)
{
    unsigned operand_size = parser->short_operands && !encoding->wide ? 2 : 4;

    switch (form) {
    case 'b':
    case 'B':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'd':
        return 4;
    case 'z':
    case 'Z':
        return operand_size;
    case 'v':
        return encoding->wide ? 8 : operand_size;
    case 'a':
        return parser->short_addresses ? 4 : 8;
    case 't':
        return encoding->extension > 1 ? 0 : encoding->opcode & 1 ? operand_size : 1;
    default:
        return 0;
    }
}

struct hl_x86_encoding hl_x86_split(const uint8_t *code)
{
    struct parser parser = {.next = code};
    struct hl_x86_encoding encoding = {.reg = HL_NO_REGISTER,
                                       .rm = HL_NO_REGISTER,
                                       .vex_reg = HL_NO_REGISTER,
                                       .base = HL_NO_REGISTER};

    take_prefixes(&parser);
    encoding.has_rex = parser.rex != 0;
    char form = take_opcode(&parser, &encoding);
    if (form == 'x' || form == 'p')
        return encoding;
    encoding.wide = parser.rex & REX_W;
    encoding.embedded = register_named(encoding.opcode, parser.rex & REX_B);
    if (form == 'm' || form == 'B' || form == 'Z' || form == 't')
        take_modrm(&parser, &encoding);
    encoding.immediate = take_number(&parser, immediate_size(form, &parser, &encoding));
    if (parser.next - code <= MAX_SIZE)
        encoding.size = parser.next - code;
    return encoding;
}

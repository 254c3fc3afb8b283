/* What an x86-64 instruction does to the flow of control and to the general registers. */
#include "runtime/arch/x86_64_encoding.h"
#include "runtime/arch/x86_64_registers.h"

/* Which of the registers that it names each opcode writes, sixteen to a row:
 *   .  none    r  ModRM's reg    m  ModRM's rm    b  both    e  the one in the opcode
 *   g  rm, unless the extension is cmp's          u  rm, if the extension is not's or neg's
 * Capitals stand for the same, with operands of one byte. */
// clang-format off
static const char plain_outputs[] =
    "MmRr....MmRr...." "MmRr....MmRr...." "MmRr....MmRr...." "MmRr............"
    "................" "........eeeeeeee" "...r.....r.r...." "................"
    "Gg.g..BbMmRrmr.m" "eeeeeeee........" "................" "EEEEEEEEeeeeeeee"
    "Mm....Mm........" "MmMm............" "................" "......Uu......Mm";
static const char outputs_after_0f[] =
    "m..............." "................" "mm..........rr.." "................"
    "rrrrrrrrrrrrrrrr" "r..............." "................" "........rr....m."
    "................" "MMMMMMMMMMMMMMMM" "....mm.....mmm.r" "Mmrmrrrrr.mmrrrr"
    "Bb...r.meeeeeeee" ".......r........" "................" "................";
// clang-format on

/* Many instructions write these without naming them. No frame is kept in them for long. */
static const hl_register_set scratch = 1 << RAX | 1 << RCX | 1 << RDX | 1 << RSI | 1 << RDI;

/* Without REX, the bytes that would be in rsp and rbp are ah and ch. */
static hl_register_set written(const struct hl_x86_encoding *encoding, unsigned reg, bool is_byte)
{
    return is_byte && !encoding->has_rex && (reg == RSP || reg == RBP) ? 0 : hl_register_bit(reg);
}

static hl_register_set named_outputs(const struct hl_x86_encoding *encoding, char output)
{
    bool is_byte = output >= 'A' && output <= 'Z';
    hl_register_set reg = written(encoding, encoding->reg, is_byte);
    hl_register_set rm = written(encoding, encoding->rm, is_byte);

    switch (is_byte ? output - 'A' + 'a' : output) {
    case 'r':
        return reg;
    case 'm':
        return rm;
    case 'b':
        return reg | rm;
    case 'e':
        return written(encoding, encoding->embedded, is_byte);
    case 'g':
        return encoding->extension == 7 ? 0 : rm;
    case 'u':
        return encoding->extension == 2 || encoding->extension == 3 ? rm : 0;
    default:
        return 0;
    }
}

static hl_register_set outputs_of_0f(const struct hl_x86_encoding *encoding)
{
    uint8_t opcode = encoding->opcode;
    bool is_vex = encoding->vex_reg != HL_NO_REGISTER;
    bool on_masks = is_vex && (opcode >> 4 == 4 || opcode >> 4 == 9);
    bool may_be_vector = opcode == 0x7e || opcode == 0x78 || opcode == 0x79;

    if (on_masks)
        return opcode == 0x93 ? hl_register_bit(encoding->reg) : 0;
    if (opcode == 0x05 || opcode == 0xa2) /* syscall, cpuid */
        return hl_register_bit(opcode == 0x05 ? R11 : RBX);
    /* These write a general or a vector register, by their prefix: xmm4 is more likely than rsp. */
    return named_outputs(encoding, outputs_after_0f[opcode]) & ~(may_be_vector ? 1U << RSP : 0ULL);
}

/* From 0xf0 on are crc32, adx and the bit manipulations. */
static hl_register_set outputs_of_0f38(const struct hl_x86_encoding *encoding)
{
    enum { BLSR_GROUP = 0xf3, MULX = 0xf6 };
    hl_register_set reg = hl_register_bit(encoding->reg),
                    third = hl_register_bit(encoding->vex_reg);

    if (encoding->opcode == BLSR_GROUP)
        return third;
    if (encoding->opcode == MULX)
        return reg | third;
    return encoding->opcode >= 0xf0 ? reg : 0;
}

static hl_register_set outputs_of_0f3a(const struct hl_x86_encoding *encoding)
{
    enum { PEXTRB = 0x14, EXTRACTPS = 0x17, RORX = 0xf0 };

    if (encoding->opcode >= PEXTRB && encoding->opcode <= EXTRACTPS)
        return hl_register_bit(encoding->rm);
    return encoding->opcode == RORX ? hl_register_bit(encoding->reg) : 0;
}

static hl_register_set outputs_of(const struct hl_x86_encoding *encoding)
{
    switch (encoding->map) {
    case HL_X86_PLAIN:
        return named_outputs(encoding, plain_outputs[encoding->opcode]);
    case HL_X86_0F:
        return outputs_of_0f(encoding);
    case HL_X86_0F38:
        return outputs_of_0f38(encoding);
    case HL_X86_0F3A:
        return outputs_of_0f3a(encoding);
    default:
        return 0;
    }
}

static void set(struct hl_instruction *instruction, unsigned reg, unsigned base, int32_t offset)
{
    hl_add_move(instruction, (struct hl_move){HL_MOVE_SET, reg, base, offset});
}

static void push(struct hl_instruction *instruction, unsigned reg)
{
    hl_add_move(instruction, (struct hl_move){HL_MOVE_STORE, reg, RSP, -8});
    set(instruction, RSP, RSP, -8);
}

static void pop(struct hl_instruction *instruction, unsigned reg)
{
    set(instruction, RSP, RSP, 8);
    hl_add_move(instruction, (struct hl_move){HL_MOVE_LOAD, reg, RSP, -8});
}

static void decode_stack_operation(const struct hl_x86_encoding *encoding,
                                   struct hl_instruction *instruction)
{
    uint8_t opcode = encoding->opcode;

    if (opcode >> 3 == 0x50 >> 3)
        push(instruction, encoding->embedded);
    else if (opcode >> 3 == 0x58 >> 3)
        pop(instruction, encoding->embedded);
    else if (opcode == 0x68 || opcode == 0x6a || opcode == 0x9c ||
             (opcode == 0xff && encoding->extension == 6)) /* of a constant, the flags or memory */
        push(instruction, encoding->rm);
    else if (opcode == 0x8f || opcode == 0x9d)
        pop(instruction, encoding->rm);
    else if (opcode == 0xc9) { /* leave */
        set(instruction, RSP, RBP, 0);
        pop(instruction, RBP);
    }
}

/* The 64-bit forms of mov, lea, and add and sub with a constant. */
static void decode_move(const struct hl_x86_encoding *encoding, struct hl_instruction *instruction)
{
    unsigned reg = encoding->reg, rm = encoding->rm;
    bool adds_constant = encoding->opcode == 0x81 || encoding->opcode == 0x83;
    bool is_load = encoding->opcode == 0x8b, is_store = encoding->opcode == 0x89;

    if (rm != HL_NO_REGISTER) {
        if (is_load || is_store)
            set(instruction, is_load ? reg : rm, is_load ? rm : reg, 0);
        else if (adds_constant && encoding->extension == 0)
            set(instruction, rm, rm, encoding->immediate);
        else if (adds_constant && encoding->extension == 5 && encoding->immediate != INT32_MIN)
            set(instruction, rm, rm, -encoding->immediate);
    } else if (encoding->base != HL_NO_REGISTER && encoding->base != RIP) {
        if (is_load || is_store)
            hl_add_move(instruction, (struct hl_move){is_load ? HL_MOVE_LOAD : HL_MOVE_STORE, reg,
                                                      encoding->base, encoding->displacement});
        else if (encoding->opcode == 0x8d)
            set(instruction, reg, encoding->base, encoding->displacement);
    }
}

static enum hl_flow flow_of(const struct hl_x86_encoding *encoding)
{
    uint8_t opcode = encoding->opcode;

    if (encoding->map == HL_X86_0F) /* ud2 and ud1 trap */
        return opcode >> 4 == 8                   ? HL_FLOW_BRANCH
               : opcode == 0x0b || opcode == 0xb9 ? HL_FLOW_LOST
                                                  : HL_FLOW_NEXT;
    if (encoding->map != HL_X86_PLAIN)
        return HL_FLOW_NEXT;
    if (opcode >> 4 == 7 || opcode >> 2 == 0xe0 >> 2)
        return HL_FLOW_BRANCH;
    if (opcode == 0xe9 || opcode == 0xeb)
        return HL_FLOW_JUMP;
    if (opcode == 0xe8 || (opcode == 0xff && encoding->extension == 2))
        return HL_FLOW_CALL;
    if (opcode == 0xc3 || opcode == 0xc2)
        return HL_FLOW_LEAVE;
    if (opcode == 0xff && encoding->extension >= 3 && encoding->extension <= 5)
        return encoding->base == RIP ? HL_FLOW_LEAVE : HL_FLOW_LOST;
    /* hlt; enter; far returns; software interrupts */
    if (opcode == 0xf4 || opcode == 0xc8 || (opcode >= 0xca && opcode <= 0xcf))
        return HL_FLOW_LOST;
    return HL_FLOW_NEXT;
}

/* For lazy binding, a linkage table pushes two words and jumps to the loader, which drops them. The
 * second word lies just before the jump's pointer. */
static bool enters_loader(const uint8_t *code, const struct hl_x86_encoding *jump)
{
    const int push_size = 6;
    struct hl_x86_encoding push = hl_x86_split(code - push_size);

    return push.opcode == 0xff && push.extension == 6 && push.base == RIP && jump->base == RIP &&
           (int64_t)push.displacement + 8 == (int64_t)jump->displacement + jump->size;
}

struct hl_instruction hl_arch_decode(const uint8_t *code, uintptr_t address)
{
    struct hl_x86_encoding encoding = hl_x86_split(code);
    struct hl_instruction instruction = {.size = encoding.size, .flow = HL_FLOW_LOST};
    uintptr_t next = address + encoding.size;

    if (encoding.size == 0)
        return instruction;
    instruction.flow = flow_of(&encoding);
    if (instruction.flow == HL_FLOW_NEXT) {
        if (encoding.map == HL_X86_PLAIN)
            decode_stack_operation(&encoding, &instruction);
        if (encoding.map == HL_X86_PLAIN && encoding.wide)
            decode_move(&encoding, &instruction);
        if (instruction.move_count == 0)
            instruction.clobbered = scratch | outputs_of(&encoding);
        return instruction;
    }
    if (instruction.flow == HL_FLOW_LEAVE) {
        if (enters_loader(code, &encoding))
            set(&instruction, RSP, RSP, 16);
        pop(&instruction, RIP);
        if (encoding.immediate) /* generated code drops its arguments so */
            set(&instruction, RSP, RSP, encoding.immediate);
    }
    if (encoding.base == RIP)
        instruction.pointer = next + encoding.displacement;
    else if (instruction.flow <= HL_FLOW_CALL && encoding.reg == HL_NO_REGISTER)
        instruction.target = next + encoding.immediate;
    return instruction;
}

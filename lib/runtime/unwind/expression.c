#include "runtime/unwind/expression.h"

enum {
    DW_OP_deref = 0x06,
    DW_OP_const1u = 0x08,
    DW_OP_const8s = 0x0f,
    DW_OP_constu = 0x10,
    DW_OP_consts = 0x11,
    DW_OP_dup = 0x12,
    DW_OP_drop = 0x13,
    DW_OP_and = 0x1a,
    DW_OP_minus = 0x1c,
    DW_OP_mul = 0x1e,
    DW_OP_plus = 0x22,
    DW_OP_plus_uconst = 0x23,
    DW_OP_shl = 0x24,
    DW_OP_ge = 0x2a,
    DW_OP_lit0 = 0x30,
    DW_OP_lit31 = 0x4f,
    DW_OP_breg0 = 0x70,
    DW_OP_breg31 = 0x8f,
    DW_OP_bregx = 0x92,
    DW_OP_nop = 0x96,
};

enum { MAX_OPERANDS = 8 };

struct operand {
    bool is_number;
    uint64_t number;
    struct hl_value value; /* unknown for a number */
};

struct machine {
    struct hl_cursor code; /* its failure stands for any other, too */
    uintptr_t pc;
    bool uses_pc;
    unsigned depth;
    struct operand operands[MAX_OPERANDS];
};

static struct operand number(uint64_t number)
{
    return (struct operand){true, number, HL_UNKNOWN_VALUE};
}

static struct operand symbol(struct hl_value value)
{
    return (struct operand){.value = value};
}

static void push(struct machine *machine, struct operand operand)
{
    if (machine->depth < MAX_OPERANDS)
        machine->operands[machine->depth++] = operand;
    else
        machine->code.failed = true;
}

static struct operand pop(struct machine *machine)
{
    if (machine->depth > 0)
        return machine->operands[--machine->depth];
    machine->code.failed = true;
    return symbol(HL_UNKNOWN_VALUE);
}

static struct operand sum(struct operand a, struct operand b)
{
    if (a.is_number && b.is_number)
        return number(a.number + b.number);
    if (a.is_number)
        return symbol(hl_value_add(b.value, (int64_t)a.number));
    return symbol(b.is_number ? hl_value_add(a.value, (int64_t)b.number) : HL_UNKNOWN_VALUE);
}

static struct operand combine(uint8_t operation, struct operand a, struct operand b)
{
    if (operation == DW_OP_plus)
        return sum(a, b);
    if (operation == DW_OP_minus && b.is_number)
        return sum(a, number(-b.number));
    if (!a.is_number || !b.is_number)
        return symbol(HL_UNKNOWN_VALUE);
    switch (operation) {
    case DW_OP_and:
        return number(a.number & b.number);
    case DW_OP_mul:
        return number(a.number * b.number);
    case DW_OP_shl:
        return number(b.number < 64 ? a.number << b.number : 0);
    default:
        return number((int64_t)a.number >= (int64_t)b.number);
    }
}

static void push_register(struct machine *machine, uint64_t dwarf_number)
{
    unsigned reg = hl_arch_register(dwarf_number);
    struct operand contents = symbol(hl_value_of(reg));
    int64_t constant;

    if (reg == HL_PC) {
        machine->uses_pc = true;
        contents = number(machine->pc);
    } else if (hl_arch_constant_register(dwarf_number, &constant)) {
        contents = number(constant);
    }
    push(machine, sum(contents, number(hl_take_sleb(&machine->code))));
}

/* The operations from const1u to const8s come in pairs, unsigned and signed, of doubling size. */
static uint64_t take_constant(struct hl_cursor *code, uint8_t operation)
{
    size_t size = (size_t)1 << (operation - DW_OP_const1u) / 2;
    return operation & 1 ? (uint64_t)hl_take_signed(code, size) : hl_take_unsigned(code, size);
}

static void operate_on_stack(struct machine *machine, uint8_t operation)
{
    struct operand top = pop(machine);

    switch (operation) {
    case DW_OP_deref:
        push(machine, symbol(hl_value_load(top.value)));
        break;
    case DW_OP_dup:
        push(machine, top);
        push(machine, top);
        break;
    case DW_OP_drop:
        break;
    case DW_OP_plus_uconst:
        push(machine, sum(top, number(hl_take_uleb(&machine->code))));
        break;
    case DW_OP_and:
    case DW_OP_minus:
    case DW_OP_mul:
    case DW_OP_plus:
    case DW_OP_shl:
    case DW_OP_ge:
        push(machine, combine(operation, pop(machine), top));
        break;
    default:
        machine->code.failed = true;
    }
}

static void operate(struct machine *machine, uint8_t operation)
{
    struct hl_cursor *code = &machine->code;

    if (operation >= DW_OP_lit0 && operation <= DW_OP_lit31)
        push(machine, number(operation - DW_OP_lit0));
    else if (operation >= DW_OP_const1u && operation <= DW_OP_const8s)
        push(machine, number(take_constant(code, operation)));
    else if (operation == DW_OP_constu)
        push(machine, number(hl_take_uleb(code)));
    else if (operation == DW_OP_consts)
        push(machine, number(hl_take_sleb(code)));
    else if (operation >= DW_OP_breg0 && operation <= DW_OP_breg31)
        push_register(machine, operation - DW_OP_breg0);
    else if (operation == DW_OP_bregx)
        push_register(machine, hl_take_uleb(code));
    else if (operation != DW_OP_nop)
        operate_on_stack(machine, operation);
}

struct hl_value hl_expression_reduce(struct hl_cursor code, struct hl_value first, uintptr_t pc,
                                     bool *uses_pc)
{
    struct machine machine = {.code = code, .pc = pc};

    push(&machine, symbol(first));
    while (hl_cursor_has_more(&machine.code))
        operate(&machine, hl_take_unsigned(&machine.code, 1));

    struct hl_value result = pop(&machine).value;
    *uses_pc |= machine.uses_pc;
    return machine.code.failed ? HL_UNKNOWN_VALUE : result;
}

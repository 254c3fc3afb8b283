#include "runtime/unwind/cfi.h"

#include "runtime/unwind/expression.h"

enum {
    DW_CFA_nop,
    DW_CFA_set_loc,
    DW_CFA_advance_loc1,
    DW_CFA_advance_loc2,
    DW_CFA_advance_loc4,
    DW_CFA_offset_extended,
    DW_CFA_restore_extended,
    DW_CFA_undefined,
    DW_CFA_same_value,
    DW_CFA_register,
    DW_CFA_remember_state,
    DW_CFA_restore_state,
    DW_CFA_def_cfa,
    DW_CFA_def_cfa_register,
    DW_CFA_def_cfa_offset,
    DW_CFA_def_cfa_expression,
    DW_CFA_expression,
    DW_CFA_offset_extended_sf,
    DW_CFA_def_cfa_sf,
    DW_CFA_def_cfa_offset_sf,
    DW_CFA_val_offset,
    DW_CFA_val_offset_sf,
    DW_CFA_val_expression,
    DW_CFA_AARCH64_negate_ra_state_with_pc = 0x2c,
    DW_CFA_AARCH64_negate_ra_state,
    DW_CFA_GNU_args_size,
    DW_CFA_GNU_negative_offset_extended,
    /* These three have an operand in their low bits. */
    DW_CFA_advance_loc = 0x40,
    DW_CFA_offset = 0x80,
    DW_CFA_restore = 0xc0,
    OPERAND_BITS = 0x3f,
};

/* Bases that values have only until the row is finished. */
enum { CFA = HL_MAX_REGISTERS, UNDEFINED };

enum { MAX_REMEMBERED = 6 };

struct state {
    /* The canonical frame address is CFA_BASE + CFA_OFFSET, unless an expression gave it. The
     * offset outlives an expression, because hand-written tables count on that. */
    struct hl_value cfa_base;
    int64_t cfa_offset;
    bool cfa_is_expression;
    struct hl_rule rule;
};

struct interpreter {
    const struct hl_fde *fde;
    struct hl_cursor code; /* its failure stands for any other, too */
    uintptr_t pc;
    uintptr_t row_start, row_end;
    bool passed_pc, uses_pc;
    unsigned remembered_count;
    struct state state, initial, *remembered;
};

static void move_to(struct interpreter *self, uintptr_t location)
{
    if (location < self->row_start) {
        self->code.failed = true;
    } else if (location <= self->pc) {
        self->row_start = location;
    } else {
        self->passed_pc = true;
        self->row_end = location < self->row_end ? location : self->row_end;
    }
}

static void advance(struct interpreter *self, uint64_t steps)
{
    move_to(self, self->row_start + steps * self->fde->code_alignment);
}

static int64_t scale(const struct interpreter *self, uint64_t factored_offset)
{
    return (int64_t)(factored_offset * (uint64_t)self->fde->data_alignment);
}

static struct hl_value cfa_plus(const struct interpreter *self, uint64_t factored_offset)
{
    return hl_value_add(hl_value_of(CFA), scale(self, factored_offset));
}

static unsigned take_register(struct interpreter *self)
{
    return hl_arch_register(hl_take_uleb(&self->code));
}

static struct hl_value take_expression(struct interpreter *self, struct hl_value first)
{
    struct hl_cursor expression = hl_take_block(&self->code, hl_take_uleb(&self->code));
    return hl_expression_reduce(expression, first, self->pc, &self->uses_pc);
}

/* Reads the operands that follow the register's number. */
static struct hl_value take_value(struct interpreter *self, uint8_t operation, unsigned reg)
{
    struct hl_cursor *code = &self->code;

    switch (operation) {
    case DW_CFA_offset_extended:
        return hl_value_load(cfa_plus(self, hl_take_uleb(code)));
    case DW_CFA_offset_extended_sf:
        return hl_value_load(cfa_plus(self, hl_take_sleb(code)));
    case DW_CFA_GNU_negative_offset_extended:
        return hl_value_load(cfa_plus(self, -hl_take_uleb(code)));
    case DW_CFA_val_offset:
        return cfa_plus(self, hl_take_uleb(code));
    case DW_CFA_val_offset_sf:
        return cfa_plus(self, hl_take_sleb(code));
    case DW_CFA_expression:
        return hl_value_load(take_expression(self, hl_value_of(CFA)));
    case DW_CFA_val_expression:
        return take_expression(self, hl_value_of(CFA));
    case DW_CFA_register:
        return hl_value_of(take_register(self));
    case DW_CFA_same_value:
        return hl_value_of(reg == HL_SP ? CFA : reg);
    case DW_CFA_undefined:
        return hl_value_of(UNDEFINED);
    case DW_CFA_restore_extended:
        return reg == HL_NO_REGISTER ? HL_UNKNOWN_VALUE : self->initial.rule.caller[reg];
    default:
        code->failed = true;
        return HL_UNKNOWN_VALUE;
    }
}

static void define_register(struct interpreter *self, uint8_t operation, unsigned reg)
{
    struct hl_value value = take_value(self, operation, reg);

    if (reg != HL_NO_REGISTER)
        self->state.rule.caller[reg] = value;
}

static void define_cfa(struct interpreter *self, uint8_t operation)
{
    struct state *state = &self->state;

    if (operation == DW_CFA_def_cfa_expression) {
        state->cfa_base = take_expression(self, HL_UNKNOWN_VALUE);
        state->cfa_is_expression = true;
    } else if (operation != DW_CFA_def_cfa_offset && operation != DW_CFA_def_cfa_offset_sf) {
        state->cfa_base = hl_value_of(take_register(self));
        state->cfa_is_expression = false;
    }
    if (operation == DW_CFA_def_cfa || operation == DW_CFA_def_cfa_offset)
        state->cfa_offset = (int64_t)hl_take_uleb(&self->code);
    else if (operation == DW_CFA_def_cfa_sf || operation == DW_CFA_def_cfa_offset_sf)
        state->cfa_offset = scale(self, hl_take_sleb(&self->code));
}

static void execute_extended(struct interpreter *self, uint8_t operation)
{
    struct hl_cursor *code = &self->code;

    switch (operation) {
    case DW_CFA_nop:
    case DW_CFA_AARCH64_negate_ra_state: /* every return address is stripped, signed or not */
    case DW_CFA_AARCH64_negate_ra_state_with_pc:
        break;
    case DW_CFA_GNU_args_size:
        hl_take_uleb(code);
        break;
    case DW_CFA_set_loc:
        move_to(self, hl_take_pointer(code, self->fde->pointer_encoding));
        break;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        advance(self, hl_take_unsigned(code, 1 << (operation - DW_CFA_advance_loc1)));
        break;
    case DW_CFA_remember_state:
        code->failed |= self->remembered_count == MAX_REMEMBERED;
        if (!code->failed)
            self->remembered[self->remembered_count++] = self->state;
        break;
    case DW_CFA_restore_state:
        code->failed |= self->remembered_count == 0;
        if (!code->failed)
            self->state = self->remembered[--self->remembered_count];
        break;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_sf:
    case DW_CFA_def_cfa_register:
    case DW_CFA_def_cfa_offset:
    case DW_CFA_def_cfa_offset_sf:
    case DW_CFA_def_cfa_expression:
        define_cfa(self, operation);
        break;
    default:
        define_register(self, operation, take_register(self));
    }
}

static bool run(struct interpreter *self, struct hl_cursor code)
{
    self->code = code;
    while (!self->passed_pc && hl_cursor_has_more(&self->code)) {
        uint8_t operation = hl_take_unsigned(&self->code, 1), operand = operation & OPERAND_BITS;

        if (operation >= DW_CFA_restore)
            define_register(self, DW_CFA_restore_extended, hl_arch_register(operand));
        else if (operation >= DW_CFA_offset)
            define_register(self, DW_CFA_offset_extended, hl_arch_register(operand));
        else if (operation >= DW_CFA_advance_loc)
            advance(self, operand);
        else
            execute_extended(self, operation);
    }
    return !self->code.failed;
}

static void finish(const struct state *state, unsigned return_register, struct hl_row *row)
{
    struct hl_value cfa =
        hl_value_add(state->cfa_base, state->cfa_is_expression ? 0 : state->cfa_offset);

    for (unsigned reg = 0; reg < HL_MAX_REGISTERS; reg++) {
        struct hl_value value = state->rule.caller[reg == HL_PC ? return_register : reg];
        row->rule.caller[reg] = value.base == CFA         ? hl_value_rebase(value, cfa)
                                : value.base == UNDEFINED ? HL_UNKNOWN_VALUE
                                                          : value;
    }
    hl_rule_forget(&row->rule, ~(hl_arch_preserved | hl_register_bit(HL_PC)));
    row->is_root = state->rule.caller[return_register].base == UNDEFINED;
}

bool hl_cfi_row(const struct hl_fde *fde, uintptr_t pc, struct hl_row *row)
{
    struct state remembered[MAX_REMEMBERED];
    struct interpreter self = {.fde = fde,
                               .pc = pc,
                               .row_start = fde->start,
                               .row_end = fde->end,
                               .remembered = remembered};
    unsigned return_register = hl_arch_register(fde->return_column);

    self.state.cfa_base = HL_UNKNOWN_VALUE;
    hl_rule_reset(&self.state.rule);
    self.state.rule.caller[HL_SP] = hl_value_of(CFA);
    self.state.rule.caller[HL_PC] = HL_UNKNOWN_VALUE;
    self.initial = self.state;
    if (return_register == HL_NO_REGISTER || !run(&self, fde->common_instructions))
        return false;
    self.initial = self.state;
    if (!run(&self, fde->instructions))
        return false;

    finish(&self.state, return_register, row);
    row->start = self.uses_pc ? pc : self.row_start;
    row->end = self.uses_pc ? pc + 1 : self.row_end;
    return true;
}

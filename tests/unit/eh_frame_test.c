#include "unwind_table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    ADVANCE = 0x40,
    OFFSET = 0x80,
    RESTORE = 0xc0,
    UNDEFINED = 0x07,
    REMEMBER = 0x0a,
    RECALL = 0x0b
};
enum {
    CFA = 0x0c,
    CFA_REGISTER = 0x0d,
    CFA_OFFSET = 0x0e,
    CFA_EXPRESSION = 0x0f,
    EXPRESSION = 0x10
};
enum { DEREF = 0x06, AND = 0x1a, PLUS = 0x22, PLUS_CONSTANT = 0x23, SHL = 0x24, GE = 0x2a };
enum { LITERAL = 0x30, REGISTER = 0x92 };

static struct table table;
static struct dwarf_numbers dwarf;
static struct hl_row row;

#define ONE_FUNCTION(...)                                                                          \
    do {                                                                                           \
        const uint8_t instructions[] = {__VA_ARGS__};                                              \
        table_begin(&table);                                                                       \
        table_add(&table, 0, 256, instructions, sizeof instructions);                              \
    } while (0)

/* The rest is a struct hl_value's fields. */
#define assert_caller(reg, ...)                                                                    \
    assert_true(hl_value_equals(row.rule.caller[reg], (struct hl_value){__VA_ARGS__}))

static void follows_a_prologue_and_an_epilogue(void **)
{
    ONE_FUNCTION(ADVANCE | 1, CFA_OFFSET, 16, OFFSET | dwarf.fp, 2, ADVANCE | 3, CFA_REGISTER,
                 dwarf.fp, ADVANCE | 20, REMEMBER, CFA, dwarf.sp, 8, RESTORE | dwarf.fp,
                 ADVANCE | 1, RECALL);

    assert_true(table_row(&table, 0, &row));
    assert_caller(HL_SP, .base = HL_SP, .offset = 8);
    assert_caller(HL_PC, .base = HL_SP, .loads = 1);
    assert_caller(HL_FP, .base = HL_FP);

    assert_true(table_row(&table, 23, &row));
    assert_int_equal(row.start - table_code(&table), 4);
    assert_int_equal(row.end - table_code(&table), 24);
    assert_caller(HL_SP, .base = HL_FP, .offset = 16);
    assert_caller(HL_PC, .base = HL_FP, .offset = 8, .loads = 1);
    assert_caller(HL_FP, .base = HL_FP, .loads = 1);

    assert_true(table_row(&table, 24, &row));
    assert_caller(HL_SP, .base = HL_SP, .offset = 8);
    assert_caller(HL_FP, .base = HL_FP);

    assert_true(table_row(&table, 255, &row));
    assert_caller(HL_SP, .base = HL_FP, .offset = 16);
    assert_false(table_row(&table, 256, &row));
}

static void reduces_the_expression_of_a_linkage_table(void **)
{
    ONE_FUNCTION(CFA_EXPRESSION, 13, REGISTER, dwarf.sp, 8, REGISTER, dwarf.return_address, 0,
                 LITERAL + 15, AND, LITERAL + 11, GE, LITERAL + 3, SHL, PLUS);
    for (uint32_t offset = 0; offset < 32; offset++) {
        assert_true(table_row(&table, offset, &row));
        assert_caller(HL_SP, .base = HL_SP,
                      .offset = (table_code(&table) + offset) % 16 >= 11 ? 16 : 8);
        assert_int_equal(row.end - row.start, 1);
    }
}

static void reduces_the_expressions_of_a_realigned_frame(void **)
{
    ONE_FUNCTION(CFA_EXPRESSION, 6, REGISTER, dwarf.fp, 0x78, DEREF, PLUS_CONSTANT, 24, EXPRESSION,
                 dwarf.fp, 3, REGISTER, dwarf.fp, 0);
    assert_true(table_row(&table, 9, &row));
    assert_caller(HL_SP, .base = HL_FP, .offset = -8, .after = 24, .loads = 1);
    assert_caller(HL_PC, .base = HL_FP, .offset = -8, .after = 16, .loads = 2);
    assert_caller(HL_FP, .base = HL_FP, .loads = 1);
}

static void leaves_unknown_what_it_cannot_reduce(void **)
{
    ONE_FUNCTION(CFA_EXPRESSION, 7, REGISTER, dwarf.sp, 0, REGISTER, dwarf.fp, 0, PLUS);
    assert_true(table_row(&table, 0, &row));
    assert_false(hl_value_is_known(row.rule.caller[HL_SP]));
    assert_false(hl_value_is_known(row.rule.caller[HL_PC]));
    assert_false(row.is_root);
}

static void tells_roots(void **)
{
    ONE_FUNCTION(UNDEFINED, dwarf.return_address);
    assert_true(table_row(&table, 0, &row));
    assert_true(row.is_root);

    ONE_FUNCTION(0, 0, 0);
    assert_true(table_row(&table, 0, &row));
    assert_false(row.is_root);
}

static void refuses_malformed_instructions(void **)
{
    ONE_FUNCTION(RECALL);
    assert_false(table_row(&table, 0, &row));
    ONE_FUNCTION(CFA_OFFSET, 0x80);
    assert_false(table_row(&table, 0, &row));
    ONE_FUNCTION(CFA_EXPRESSION, 99, DEREF);
    assert_false(table_row(&table, 0, &row));
    ONE_FUNCTION(0x3f, 0);
    assert_false(table_row(&table, 0, &row));
}

/* Sizes differ by thousands of times, so that guessing a row from its address goes wrong. */
static void finds_every_function_and_no_gap(void **)
{
    static uint32_t starts[TABLE_MAX_FUNCTIONS], sizes[TABLE_MAX_FUNCTIONS];
    uint32_t next = 1;

    srandom(1);
    table_begin(&table);
    for (uint32_t i = 0; i < TABLE_MAX_FUNCTIONS; i++) {
        starts[i] = next;
        sizes[i] = 1 + random() % (i / 500 % 2 ? 4 : 8000);
        next += sizes[i] + 1;
        table_add(&table, starts[i], sizes[i], (const uint8_t[]){CFA_OFFSET, i % 100}, 2);
    }
    for (uint32_t i = 0; i < TABLE_MAX_FUNCTIONS; i++) {
        assert_false(table_row(&table, starts[i] - 1, &row));
        assert_true(table_row(&table, starts[i] + random() % sizes[i], &row));
        assert_int_equal(row.start - table_code(&table), starts[i]);
        assert_caller(HL_SP, .base = HL_SP, .offset = i % 100);
    }
}

struct model {
    unsigned base;
    uint8_t offset, fp_slot; /* 0 if the frame pointer is not saved */
};

/* Appends one random instruction to *NEXT, and applies it to the model on top of STACK. */
static void random_instruction(uint8_t **next, struct model *stack, unsigned *top)
{
    struct model *model = &stack[*top];
    long choice = random() % 6;

    if (choice == 0) {
        model->base = random() % 2 ? HL_SP : HL_FP;
        *(*next)++ = CFA_REGISTER;
        *(*next)++ = model->base == HL_SP ? dwarf.sp : dwarf.fp;
    } else if (choice == 1) {
        *(*next)++ = CFA_OFFSET;
        *(*next)++ = model->offset = random() % 128;
    } else if (choice == 2) {
        *(*next)++ = OFFSET | dwarf.fp;
        *(*next)++ = model->fp_slot = 2 + random() % 100;
    } else if (choice == 3) {
        model->fp_slot = 0;
        *(*next)++ = RESTORE | dwarf.fp;
    } else if (choice == 4 && *top < 3) {
        stack[++*top] = *model;
        *(*next)++ = REMEMBER;
    } else if (*top > 0) {
        --*top;
        *(*next)++ = RECALL;
    }
}

static void agrees_with_a_model_on_random_programs(void **)
{
    enum { ROWS = 40 };

    srandom(2);
    for (int round = 0; round < 100; round++) {
        struct model stack[4] = {{HL_SP, 8, 0}}, rows[ROWS];
        uint8_t instructions[3 * ROWS], *next = instructions;
        unsigned top = 0;

        for (int i = 0; i < ROWS; i++) {
            random_instruction(&next, stack, &top);
            rows[i] = stack[top];
            *next++ = ADVANCE | 2;
        }
        table_begin(&table);
        table_add(&table, 0, 2 * ROWS, instructions, next - instructions);
        for (uint32_t offset = 0; offset < 2 * ROWS; offset++) {
            struct model model = rows[offset / 2];
            assert_true(table_row(&table, offset, &row));
            assert_caller(HL_SP, .base = model.base, .offset = model.offset);
            assert_caller(HL_PC, .base = model.base, .offset = model.offset - 8, .loads = 1);
            if (model.fp_slot)
                assert_caller(HL_FP, .base = model.base, .offset = model.offset - 8 * model.fp_slot,
                              .loads = 1);
            else
                assert_caller(HL_FP, .base = HL_FP);
        }
    }
}

static void gives_only_usable_rows_from_damaged_tables(void **)
{
    unsigned accepted = 0, refused = 0;

    srandom(3);
    ONE_FUNCTION(ADVANCE | 1, CFA_OFFSET, 16, REMEMBER, CFA_EXPRESSION, 4, REGISTER, dwarf.fp, 0x78,
                 DEREF, ADVANCE | 9, RECALL, OFFSET | dwarf.fp, 2);
    for (int round = 0; round < 20000; round++) {
        uint8_t *byte = &table.bytes[round % 4 ? table.common_entry +
                                                     random() % (table.size - table.common_entry)
                                               : (size_t)random() % 20];
        uint8_t intact = *byte;
        uint32_t offset = random() % 16;

        *byte = random();
        bool found = table_row(&table, offset, &row);
        *byte = intact;
        accepted += found;
        refused += !found;
        if (found)
            assert_in_range(table_code(&table) + offset, row.start, row.end - 1);
        for (unsigned reg = 0; found && reg < hl_arch_register_count; reg++)
            assert_true(row.rule.caller[reg].base < hl_arch_register_count ||
                        !hl_value_is_known(row.rule.caller[reg]));
    }
    assert_true(accepted > 1000 && refused > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_a_prologue_and_an_epilogue),
        cmocka_unit_test(reduces_the_expression_of_a_linkage_table),
        cmocka_unit_test(reduces_the_expressions_of_a_realigned_frame),
        cmocka_unit_test(leaves_unknown_what_it_cannot_reduce),
        cmocka_unit_test(tells_roots),
        cmocka_unit_test(refuses_malformed_instructions),
        cmocka_unit_test(finds_every_function_and_no_gap),
        cmocka_unit_test(agrees_with_a_model_on_random_programs),
        cmocka_unit_test(gives_only_usable_rows_from_damaged_tables),
    };

    dwarf = dwarf_numbers();
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* Takes the input as a function's call frame instructions, as damage to a whole table, and as
 * machine code. */
#include "../unit/unwind_table.h"
#include "runtime/unwind/code.h"
#include "runtime/unwind/trace.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_INPUT = 2048, FUNCTION_SIZE = 256 };

static struct table table;

/* A walk indexes its registers by these. */
static void check_rule(const struct hl_rule *rule)
{
    for (unsigned reg = 0; reg < hl_arch_register_count; reg++)
        if (hl_value_is_known(rule->caller[reg]) &&
            rule->caller[reg].base >= hl_arch_register_count)
            abort();
}

static void look_up(uint32_t offset)
{
    uintptr_t pc = table_code(&table) + offset;
    struct hl_row row;

    if (!table_row(&table, offset, &row))
        return;
    if (pc < row.start || pc >= row.end)
        abort();
    check_rule(&row.rule);
}

static void follow(const uint8_t *data, size_t size)
{
    static uint8_t code[LONGEST_INPUT];
    struct hl_instruction call;
    struct hl_window window;
    struct hl_rule rule;

    memset(code, 0xf4, sizeof code);
    memcpy(code, data, size);
    hl_window_open(&window, HL_MAY_VANISH);
    hl_code_call_before(&window, (uintptr_t)code + size, &call);
    if (hl_trace_to_return(&window, (uintptr_t)code, size % 2, &rule))
        check_rule(&rule);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || size > LONGEST_INPUT)
        return 0;
    table_begin(&table);
    table_add(&table, 0, FUNCTION_SIZE, data + 1, size - 1);
    look_up(data[0]);
    for (size_t i = 1; i < size; i++)
        table.bytes[data[0] % 2 ? i - 1 : table.common_entry + i - 1] ^= data[i];
    look_up(data[0]);
    follow(data, size);
    return 0;
}

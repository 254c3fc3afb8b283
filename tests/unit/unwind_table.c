#include "unwind_table.h"

#include <string.h>

enum { HEADER_SIZE = 12, ROW_SIZE = 8, CODE_SIZE = 1 << 24 };

struct dwarf_numbers dwarf_numbers(void)
{
    struct dwarf_numbers numbers = {};

    for (uint8_t number = 0; number < 64; number++) {
        unsigned reg = hl_arch_register(number);
        numbers.sp = reg == HL_SP ? number : numbers.sp;
        numbers.fp = reg == HL_FP ? number : numbers.fp;
        numbers.return_address = reg == HL_PC ? number : numbers.return_address;
    }
    return numbers;
}

static void put_word(struct table *table, size_t at, uint32_t word)
{
    memcpy(table->bytes + at, &word, sizeof word);
}

static void append(struct table *table, const void *bytes, size_t size)
{
    memcpy(table->bytes + table->size, bytes, size);
    table->size += size;
}

static void append_word(struct table *table, uint32_t word)
{
    append(table, &word, sizeof word);
}

void table_begin(struct table *table)
{
    struct dwarf_numbers dwarf = dwarf_numbers();
    const uint8_t common[] = {0,
                              0,
                              0,
                              0,
                              1,
                              'z',
                              'R',
                              0,
                              1,
                              0x78,
                              dwarf.return_address,
                              1,
                              0x1b,
                              0x0c,
                              dwarf.sp,
                              8,
                              0x80 | dwarf.return_address,
                              1};

    memset(table, 0, sizeof *table);
    memcpy(table->bytes, (const uint8_t[]){1, 0x1b, 0x03, 0x3b}, 4);
    table->common_entry = table->size = HEADER_SIZE + TABLE_MAX_FUNCTIONS * ROW_SIZE;
    append_word(table, sizeof common);
    append(table, common, sizeof common);
}

void table_add(struct table *table, uint32_t start, uint32_t size, const uint8_t *instructions,
               size_t instructions_size)
{
    size_t row = HEADER_SIZE + table->count * ROW_SIZE, entry = table->size;

    put_word(table, row, TABLE_SIZE + start);
    put_word(table, row + 4, entry);
    put_word(table, HEADER_SIZE - 4, ++table->count);
    append_word(table, 0);
    append_word(table, table->size - table->common_entry);
    append_word(table, TABLE_SIZE + start - table->size);
    append_word(table, size);
    append(table, "", 1);
    append(table, instructions, instructions_size);
    put_word(table, entry, table->size - entry - 4);
}

uintptr_t table_code(const struct table *table)
{
    return (uintptr_t)table->bytes + TABLE_SIZE;
}

bool table_row(const struct table *table, uint32_t offset, struct hl_row *row)
{
    struct hl_fde_index index = hl_fde_index_at((uintptr_t)table->bytes);
    uintptr_t code = table_code(table);
    struct hl_fde_windows windows;
    struct hl_fde fde;

    hl_fde_windows_open(&windows, HL_MAY_VANISH);
    return hl_fde_find(&index, code, code + CODE_SIZE, code + offset, &windows, &fde) &&
           hl_cfi_row(&fde, code + offset, row);
}

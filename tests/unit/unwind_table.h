/* Writes an .eh_frame_hdr and an .eh_frame by hand, for made-up code that lies after them. */
#ifndef HL_TESTS_UNWIND_TABLE_H
#define HL_TESTS_UNWIND_TABLE_H

#include "runtime/unwind/cfi.h"

enum { TABLE_SIZE = 1 << 18, TABLE_MAX_FUNCTIONS = 4096 };

/* DWARF's numbers for the registers that every CPU has. */
struct dwarf_numbers {
    uint8_t sp, fp, return_address;
};

struct dwarf_numbers dwarf_numbers(void);

struct table {
    uint8_t bytes[TABLE_SIZE];
    size_t size, common_entry;
    uint32_t count;
};

/* At each function's start the CFA is the stack pointer plus 8, with the return address just below
 * it. The data alignment is -8. */
void table_begin(struct table *table);

/* Functions are added in order. START counts from the start of the code. */
void table_add(struct table *table, uint32_t start, uint32_t size, const uint8_t *instructions,
               size_t instructions_size);

uintptr_t table_code(const struct table *table);

/* Looks OFFSET in the code up, with the unwinder. */
bool table_row(const struct table *table, uint32_t offset, struct hl_row *row);

#endif

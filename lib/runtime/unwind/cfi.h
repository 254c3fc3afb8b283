/* Runs the call frame instructions of an .eh_frame entry. */
#ifndef HL_RUNTIME_UNWIND_CFI_H
#define HL_RUNTIME_UNWIND_CFI_H

#include "runtime/unwind/eh_frame.h"
#include "runtime/unwind/rule.h"

/* What the table says about a run of instructions. */
struct hl_row {
    uintptr_t start, end;
    bool is_root; /* the function has no caller */
    struct hl_rule rule;
};

/* Finds the row around PC, which FDE covers. Returns false if the instructions are malformed. */
bool hl_cfi_row(const struct hl_fde *fde, uintptr_t pc, struct hl_row *row);

#endif

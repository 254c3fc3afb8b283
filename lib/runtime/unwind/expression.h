/* Reduces the DWARF expressions in unwind tables to values, so that no walk has to run one. */
#ifndef HL_RUNTIME_UNWIND_EXPRESSION_H
#define HL_RUNTIME_UNWIND_EXPRESSION_H

#include "runtime/unwind/memory.h"
#include "runtime/unwind/rule.h"

/* The value of the expression in CODE at the address PC. It starts with FIRST on its stack.
 * Sets *USES_PC if the result holds for this PC alone. */
struct hl_value hl_expression_reduce(struct hl_cursor code, struct hl_value first, uintptr_t pc,
                                     bool *uses_pc);

#endif

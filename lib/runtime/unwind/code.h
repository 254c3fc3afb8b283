/* Reads machine code, for frames that an unwind table describes wrongly or not at all. */
#ifndef HL_RUNTIME_UNWIND_CODE_H
#define HL_RUNTIME_UNWIND_CODE_H

#include "runtime/arch/frames.h"
#include "runtime/unwind/memory.h"

/* Unreadable code gives HL_FLOW_LOST. */
struct hl_instruction hl_code_decode(struct hl_window *window, uintptr_t address);

/* Whether the code at ADDRESS returns from a signal handler. */
bool hl_code_is_sigreturn(struct hl_window *window, uintptr_t address);

enum hl_call_check { HL_CALL_FOUND, HL_CALL_ABSENT, HL_CALL_UNREADABLE };

/* Looks for the CALL that ends at RETURN_ADDRESS. */
enum hl_call_check hl_code_call_before(struct hl_window *window, uintptr_t return_address,
                                       struct hl_instruction *call);

/* Where CALL ends up, past any stub of a linkage table; or 0 if its target is computed. */
uintptr_t hl_code_callee(struct hl_window *window, const struct hl_instruction *call);

/* Whether INSTRUCTION changes REG. */
bool hl_code_writes(const struct hl_instruction *instruction, unsigned reg);

/* The first address in [START, END) by which REG has been changed; or END. Only the length of a
 * prologue is looked at. */
uintptr_t hl_code_keeps_until(struct hl_window *window, unsigned reg, uintptr_t start,
                              uintptr_t end);

#endif

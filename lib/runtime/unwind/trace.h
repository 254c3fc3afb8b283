/* Finds a frame's rule without a table, by following its code to a return. */
#ifndef HL_RUNTIME_UNWIND_TRACE_H
#define HL_RUNTIME_UNWIND_TRACE_H

#include "runtime/unwind/memory.h"
#include "runtime/unwind/rule.h"

/* PC is the next instruction to run, which follows a call if IS_CALLING. Returns false if no path
 * from there reaches a return with the stack pointer and the return address accounted for. */
bool hl_trace_to_return(struct hl_window *window, uintptr_t pc, bool is_calling,
                        struct hl_rule *rule);

#endif

/* Walks call stacks by .eh_frame, without frame pointers.
 *
 * Unless marked, everything is signal-safe: no lock, no malloc, no loader call, no descriptor, no
 * errno and no thread-local data. Every read is checked. */
#ifndef HL_RUNTIME_UNWIND_H
#define HL_RUNTIME_UNWIND_H

#include "format/profile.h"

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum { HL_MAX_DEPTH = 1024 };

/* The most stack that a walk needs. */
enum { HL_UNWIND_STACK_SIZE = 20 << 10 };

struct hl_stack {
    uint32_t depth; /* at least 1 after a walk */
    enum hl_stack_end end;
    hl_place places[HL_MAX_DEPTH]; /* innermost first, as struct hl_frame_record defines them */
};

/* What one walker remembers between walks. Zeroed, it is valid for any thread. */
struct hl_unwinder {
    uintptr_t stack_low, stack_high; /* known to be readable */
};

/* Call once, outside any handler, before the first walk. A forked child needs no second call. */
void hl_unwind_start(void);

/* Readies UNWINDER, which may have served a thread that ended, for the calling thread.
 * STACK_SIZE is what the thread was created with, or 0 for the main thread. Other threads pay for a
 * 0 with a system call for each kilobyte of stack. Makes no system call. */
void hl_unwinder_adopt(struct hl_unwinder *unwinder, size_t stack_size);

/* Walks the calling thread's stack from a signal's CONTEXT. Calling frames inside the section
 * hotline_wrappers are left out. */
void hl_unwind(struct hl_unwinder *unwinder, const ucontext_t *context, struct hl_stack *stack);

/* Walks the stack of another thread, which is blocked in the kernel and of which /proc tells only
 * PC and SP. The thread may wake or end at any moment; the caller checks afterwards that it did
 * not. */
void hl_unwind_blocked(uintptr_t pc, uintptr_t sp, struct hl_stack *stack);

/* What changes in a frame when its function makes progress. */
struct hl_frame_state {
    uintptr_t sp;
    uint64_t saved_registers; /* a hash of those callee-saved registers that are known */
};

/* As the two above, but slower: they also give the state of each of the stack's places. */
void hl_unwind_with_states(struct hl_unwinder *unwinder, const ucontext_t *context,
                           struct hl_stack *stack, struct hl_frame_state states[HL_MAX_DEPTH]);
void hl_unwind_blocked_with_states(uintptr_t pc, uintptr_t sp, struct hl_stack *stack,
                                   struct hl_frame_state states[HL_MAX_DEPTH]);

/* The run-time address of the start of the function that holds PC, by its unwind table; or 0. */
uintptr_t hl_unwind_function_start(uintptr_t pc);

/* Bracket every dlclose with these: its addresses may go to another module. */
void hl_unwind_unloading(void);
void hl_unwind_unloaded(void);

/* The module with a NUMBER that a walk gave out, complete with its tag and ready to be copied into
 * a profile. It stays valid for good. A file that is loaded again keeps its number. */
const struct hl_module_record *hl_module_record(unsigned number);

/* Copies memory of this process that may be unmapped. Returns false if any of it is. */
bool hl_read_checked(void *to, uintptr_t from, size_t size);

#endif

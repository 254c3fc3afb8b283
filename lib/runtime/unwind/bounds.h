/* The part of a thread's stack that can be read without asking the kernel. */
#ifndef HL_RUNTIME_UNWIND_BOUNDS_H
#define HL_RUNTIME_UNWIND_BOUNDS_H

#include "runtime/unwind/unwind.h"

/* Stretches UNWINDER's bounds down to SP, if that is on the main thread's stack, which grows. */
void hl_unwinder_reach(struct hl_unwinder *unwinder, uintptr_t sp);

#endif

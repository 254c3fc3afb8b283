/* Of a blocked thread /proc tells only the PC and the stack pointer. This finds the frame pointer,
 * for the first function on its stack that needs one. */
#ifndef HL_RUNTIME_UNWIND_FRAME_POINTER_H
#define HL_RUNTIME_UNWIND_FRAME_POINTER_H

#include "runtime/unwind/walk.h"

/* The frame pointer of WALK's identified frame, or 0 if there is any doubt. */
uintptr_t hl_find_frame_pointer(const struct hl_walk *walk);

#endif

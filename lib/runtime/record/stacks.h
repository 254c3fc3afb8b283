/* Puts stacks into an image's tree of frames, with the modules they pass through. Signal-safe. */
#ifndef HL_RUNTIME_STACKS_H
#define HL_RUNTIME_STACKS_H

#include "runtime/record/image.h"
#include "runtime/unwind/unwind.h"

/* The stack that was added last. The next one mostly has the same outer frames, which then need no
 * look-up. It belongs to one thread and one image; `depth` 0 empties it. */
struct hl_last_stack {
    uint32_t depth;
    enum hl_stack_end end;
    struct {
        hl_place place;
        hl_ref ref;
    } frames[HL_MAX_DEPTH]; /* outermost first */
};

/* Returns the record of STACK's innermost frame, or 0 if the stack is new and the image has reached
 * SIZE_LIMIT. LAST may be NULL. */
hl_ref hl_add_stack(struct hl_image *image, const struct hl_stack *stack,
                    struct hl_last_stack *last, size_t size_limit);

/* Likewise for a single frame, whose CALLER is a record or an enum hl_stack_end. */
hl_ref hl_add_frame(struct hl_image *image, hl_ref caller, hl_place place, size_t size_limit);

#endif

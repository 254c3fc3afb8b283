/* Which part of a stack is the user's. */
#ifndef HL_LIVE_PLACES_H
#define HL_LIVE_PLACES_H

#include "analysis/model.h"

/* A stack, cut where the user's code calls a library. */
struct hl_user_place {
    hl_id stack;    /* the user's part; the whole stack if no part is the user's */
    hl_id line;     /* its innermost line that is the user's */
    uint32_t depth; /* how many frames were cut off */
    hl_id call;     /* the function that the user's code called, or HL_NONE */
    bool found;     /* some part is the user's */
};

/* The C library, language runtimes and their headers, and the insides of MPI and OpenMP are not the
 * user's. */
struct hl_user_place hl_user_place_of(const struct hl_model *model, hl_id stack);

/* Whether STACK is whole, and has neither code of the program nor a source line of the user's. */
bool hl_is_library_thread(const struct hl_model *model, hl_id stack);

/* Replaces FRAMES with the user's frames of STACK; with all of them if it has none. */
void hl_user_frames(const struct hl_model *model, hl_id stack, struct hl_stack_frames *frames);

/* Leaves out the outermost FRAMES that only start a process or a thread. */
void hl_drop_startup_frames(const struct hl_model *model, struct hl_stack_frames *frames);

bool hl_is_in_maths_library(const struct hl_model *model, hl_id stack);

/* Whether any function on STACK has PART in its name. */
bool hl_stack_passes(const struct hl_model *model, hl_id stack, const char *part);

/* Whether the stack's innermost frame is in a loop that no instruction leaves. */
bool hl_is_in_endless_loop(const struct hl_model *model, hl_id stack);

#endif

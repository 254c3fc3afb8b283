/* One frame of a stack, and the step from it to its caller. */
#ifndef HL_RUNTIME_UNWIND_WALK_H
#define HL_RUNTIME_UNWIND_WALK_H

#include "runtime/unwind/cache.h"
#include "runtime/unwind/memory.h"

struct hl_frame {
    uintptr_t registers[HL_MAX_REGISTERS]; /* 0 if unknown */
    bool has_all_registers;                /* or else only the first three are kept up */
    bool is_calling;
};

struct hl_walk {
    uint32_t epoch;
    uintptr_t address_mask;
    enum hl_steadiness steadiness; /* of the modules on the stack */
    struct hl_unwinder bounds;     /* of the memory that needs no check */
    struct hl_frame frame;

    /* What hl_walk_identify found. */
    hl_place place;
    struct hl_site site;
    const struct hl_cached_site *slot; /* or NULL */
    bool has_rule;
    struct hl_rule rule;

    struct hl_window stack;
};

enum hl_diligence {
    HL_FROM_CACHE,
    HL_FROM_TABLE, /* slow, but restores all registers */
    HL_FROM_CODE,
};

/* Below these it is an enum hl_stack_end. */
enum hl_step { HL_STEP_TAKEN = HL_STACK_END_COUNT, HL_STEP_NEEDS_ALL_REGISTERS };

/* Starts without bounds, and leaves the frame to the caller. */
void hl_walk_begin(struct hl_walk *walk, enum hl_steadiness steadiness);

/* Finds the frame's place and rule. Returns false if there can be no such frame. */
bool hl_walk_identify(struct hl_walk *walk, enum hl_diligence diligence);

/* Moves from an identified frame to its caller. */
enum hl_step hl_walk_step(struct hl_walk *walk);

/* Identifies, records and steps over frames for as long as that is easy: they are plain, in the
 * cache and within the bounds. Nearly all the time of a sample is spent here. */
void hl_walk_hurry(struct hl_walk *walk, struct hl_stack *stack);

#endif

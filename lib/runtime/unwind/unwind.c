/* Walks a whole stack: first in the cheapest way, and again with more care where that fails. */
#include "runtime/unwind/unwind.h"

#include "runtime/arch/digest.h"
#include "runtime/auxiliary.h"
#include "runtime/unwind/bounds.h"
#include "runtime/unwind/frame_pointer.h"
#include "runtime/unwind/walk.h"

#include <string.h>

enum { NO_DEPTH = HL_MAX_DEPTH + 1 };

/* Code without a file is read anew in each walk, at some microseconds a frame. */
enum { MAX_GENERATED_FRAMES = 12 };

struct job {
    struct hl_unwinder *unwinder;
    const ucontext_t *context;
    uintptr_t pc, sp; /* of a blocked thread, for which the two above are NULL */
    struct hl_stack *stack;
    struct hl_frame_state *states; /* may be NULL */
    uint32_t careful_depth;        /* frames nearer than this restore all registers */
    uint32_t distrusted_depth;     /* of the frame whose table led astray */
};

void hl_unwind_start(void)
{
    hl_read_auxiliary();
    hl_sites_start();
}

static void load_first_frame(const struct job *job, struct hl_frame *frame)
{
    frame->has_all_registers = true;
    frame->is_calling = false;
    if (!job->context) {
        memset(frame->registers, 0, sizeof frame->registers);
        frame->registers[HL_PC] = job->pc;
        frame->registers[HL_SP] = job->sp;
        return;
    }
    for (unsigned reg = 0; reg < hl_arch_register_count; reg++)
        memcpy(&frame->registers[reg], (const char *)job->context + hl_arch_context_offsets[reg],
               sizeof frame->registers[reg]);
}

static struct hl_frame_state state_of(const struct hl_frame *frame)
{
    struct hl_frame_state state = {.sp = frame->registers[HL_SP]};

    for (unsigned reg = 0; reg < hl_arch_register_count; reg++)
        if (hl_arch_preserved & hl_register_bit(reg))
            state.saved_registers =
                hl_digest(state.saved_registers, &frame->registers[reg], sizeof *frame->registers);
    return state;
}

static void record(const struct job *job, const struct hl_walk *walk)
{
    struct hl_stack *stack = job->stack;

    if (walk->site.flags & HL_SITE_HIDDEN)
        return;
    if (job->states)
        job->states[stack->depth] = state_of(&walk->frame);
    stack->places[stack->depth++] = walk->place;
}

static enum hl_diligence diligence_at(const struct job *job, uint32_t depth)
{
    if (depth == job->distrusted_depth)
        return HL_FROM_CODE;
    return depth < job->careful_depth ? HL_FROM_TABLE : HL_FROM_CACHE;
}

static enum hl_step walk_once(const struct job *job)
{
    struct hl_stack *stack = job->stack;
    struct hl_walk walk;
    uintptr_t *registers = walk.frame.registers;
    enum hl_step step = HL_STEP_TAKEN;
    unsigned generated_frames = 0;

    hl_walk_begin(&walk, job->context ? HL_STEADY : HL_MAY_VANISH);
    load_first_frame(job, &walk.frame);
    for (stack->depth = 0; step == HL_STEP_TAKEN; step = hl_walk_step(&walk)) {
        if (!walk.frame.is_calling && job->context) {
            hl_unwinder_reach(job->unwinder, registers[HL_SP]);
            walk.bounds = *job->unwinder;
        }
        if (stack->depth >= job->careful_depth && job->distrusted_depth == NO_DEPTH)
            hl_walk_hurry(&walk, stack);
        if (stack->depth == HL_MAX_DEPTH)
            return (enum hl_step)HL_STACK_TOO_DEEP;
        if (!hl_walk_identify(&walk, diligence_at(job, stack->depth)))
            return (enum hl_step)HL_STACK_STUCK;
        record(job, &walk);
        if (hl_place_module(walk.place) == HL_NO_MODULE &&
            ++generated_frames == MAX_GENERATED_FRAMES)
            return (enum hl_step)HL_STACK_TOO_DEEP;
        if (!job->context && walk.site.sp.base == HL_FP && !registers[HL_FP])
            registers[HL_FP] = hl_find_frame_pointer(&walk);
    }
    return step;
}

/* The cache keeps up only three registers, which is enough for nearly every frame. */
static enum hl_stack_end walk_with_enough_registers(struct job *job)
{
    enum hl_step step;

    while ((step = walk_once(job)) == HL_STEP_NEEDS_ALL_REGISTERS) {
        if (job->careful_depth > HL_MAX_DEPTH)
            return HL_STACK_BAD_READ;
        job->careful_depth =
            job->careful_depth * 2 > job->stack->depth ? job->careful_depth * 2 : job->stack->depth;
    }
    return (enum hl_stack_end)step;
}

static void run(struct job job)
{
    struct hl_stack *stack = job.stack;

    job.careful_depth = job.states ? NO_DEPTH : 0;
    job.distrusted_depth = NO_DEPTH;
    stack->end = walk_with_enough_registers(&job);
    if (stack->end != HL_STACK_BAD_READ && stack->end != HL_STACK_STUCK)
        return;

    job.distrusted_depth = stack->depth - 1;
    enum hl_stack_end end = walk_with_enough_registers(&job);
    if (stack->depth > job.distrusted_depth + 1)
        stack->end = end;
}

void hl_unwind_with_states(struct hl_unwinder *unwinder, const ucontext_t *context,
                           struct hl_stack *stack, struct hl_frame_state states[HL_MAX_DEPTH])
{
    run((struct job){.unwinder = unwinder, .context = context, .stack = stack, .states = states});
}

void hl_unwind(struct hl_unwinder *unwinder, const ucontext_t *context, struct hl_stack *stack)
{
    run((struct job){.unwinder = unwinder, .context = context, .stack = stack});
}

void hl_unwind_blocked_with_states(uintptr_t pc, uintptr_t sp, struct hl_stack *stack,
                                   struct hl_frame_state states[HL_MAX_DEPTH])
{
    run((struct job){.pc = pc, .sp = sp, .stack = stack, .states = states});
}

void hl_unwind_blocked(uintptr_t pc, uintptr_t sp, struct hl_stack *stack)
{
    hl_unwind_blocked_with_states(pc, sp, stack, NULL);
}

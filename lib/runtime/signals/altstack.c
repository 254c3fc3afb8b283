#include "runtime/signals/altstack.h"

#include "runtime/auxiliary.h"
#include "runtime/sys.h"

static const stack_t disabled = {.ss_flags = SS_DISABLE};

static stack_t our_stack(struct hl_thread *self)
{
    return (stack_t){.ss_sp = (char *)self - HL_HANDLER_STACK_SIZE,
                     .ss_size = HL_HANDLER_STACK_SIZE};
}

/* The traditional MINSIGSTKSZ cannot hold the frame of a CPU with wide vectors. */
static bool holds_our_handler(const stack_t *stack)
{
    enum { USUAL_FRAME = 4096, OUR_ENTRY = 512 };
    size_t frame = hl_auxiliary.signal_frame_size;

    return !(stack->ss_flags & SS_DISABLE) &&
           stack->ss_size >= (frame ? frame : USUAL_FRAME) + OUR_ENTRY;
}

static void follow_program(struct hl_thread *self, const stack_t *wanted)
{
    stack_t ours = our_stack(self);

    self->program_altstack = wanted->ss_flags & SS_DISABLE ? disabled : *wanted;
    self->has_program_altstack = holds_our_handler(wanted);
    if (!self->has_program_altstack)
        HL_SYS(sigaltstack, &ours, NULL);
}

void hl_altstack_install(struct hl_thread *self)
{
    stack_t ours = our_stack(self);

    self->program_altstack = disabled;
    HL_SYS(sigaltstack, &ours, &self->program_altstack);
    self->has_program_altstack = holds_our_handler(&self->program_altstack);
    if (self->has_program_altstack)
        HL_SYS(sigaltstack, &self->program_altstack, NULL);
}

void hl_altstack_remove(struct hl_thread *self)
{
    if (!self->has_program_altstack)
        HL_SYS(sigaltstack, &disabled, NULL);
}

long hl_altstack_change(struct hl_thread *self, const stack_t *wanted, stack_t *old)
{
    stack_t previous = self->program_altstack;
    hl_signals mask = hl_mask_signals(SIG_SETMASK, HL_ALL_SIGNALS);
    long result = HL_SYS(sigaltstack, wanted, self->has_program_altstack ? &previous : NULL);

    if (result == 0 && wanted)
        follow_program(self, wanted);
    hl_mask_signals(SIG_SETMASK, mask);
    if (result == 0 && old)
        *old = previous;
    return result;
}

bool hl_is_on_program_altstack(void)
{
    const struct hl_thread *self = hl_self;

    return self && self->has_program_altstack &&
           (uintptr_t)__builtin_frame_address(0) - (uintptr_t)self->program_altstack.ss_sp <
               self->program_altstack.ss_size;
}

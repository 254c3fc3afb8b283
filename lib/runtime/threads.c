#include "runtime/threads.h"

#include "runtime/auxiliary.h"
#include "runtime/sys.h"

#include <errno.h>
#include <sys/mman.h>

HL_THREAD_LOCAL struct hl_thread *hl_self;

static struct hl_thread *_Atomic slots, *_Atomic last_freed;
static atomic_int free_count;
static _Atomic uint32_t next_number;

static bool take(struct hl_thread *slot)
{
    enum hl_slot_state expected = HL_SLOT_FREE;

    if (!slot || slot->state != expected ||
        !atomic_compare_exchange_strong(&slot->state, &expected, HL_SLOT_STARTING))
        return false;
    free_count--;
    return true;
}

static struct hl_thread *reuse_slot(void)
{
    struct hl_thread *slot = last_freed;

    if (take(slot))
        return slot;
    for (slot = slots; slot && free_count > 0; slot = slot->next)
        if (take(slot))
            return slot;
    return NULL;
}

static struct hl_thread *make_slot(void)
{
    /* The first fields share a page with the top of the stack, where the kernel puts its frame. */
    enum { PART_OF_LAST_PAGE = 3584 };
    size_t guard = hl_auxiliary.page_size,
           offset = guard + HL_HANDLER_STACK_SIZE + PART_OF_LAST_PAGE;
    char *memory = hl_map_memory(offset + sizeof(struct hl_thread));

    if (!memory)
        return NULL;
    HL_SYS(mprotect, memory, guard, PROT_NONE);
    struct hl_thread *slot = (struct hl_thread *)(memory + offset);
    slot->state = HL_SLOT_STARTING;
    slot->next = slots;
    while (!atomic_compare_exchange_weak(&slots, &slot->next, slot))
        continue;
    return slot;
}

struct hl_thread *hl_thread_claim(void)
{
    struct hl_thread *thread = reuse_slot();

    if (!thread)
        thread = make_slot();
    if (thread)
        thread->number = next_number++;
    return thread;
}

void hl_thread_release(struct hl_thread *thread)
{
    thread->state = HL_SLOT_FREE;
    free_count++;
    last_freed = thread;
}

struct hl_thread *hl_next_thread(const struct hl_thread *thread)
{
    struct hl_thread *next = thread ? thread->next : slots;

    while (next && next->state != HL_SLOT_RUNNING)
        next = next->next;
    return next;
}

uint32_t hl_thread_count(void)
{
    return next_number;
}

void hl_threads_after_fork(void)
{
    free_count = 0;
    for (struct hl_thread *slot = slots; slot; slot = slot->next) {
        slot->blocked_timeline.thread = 0; /* its parts lie in the parent's profile */
        if (slot != hl_self)
            hl_thread_release(slot);
    }
    next_number = hl_self ? 1 : 0;
    if (hl_self)
        hl_self->number = 0;
}

void hl_run_on_roomy_stack(void (*run)(void *), void *argument)
{
    struct hl_thread *self = hl_self;
    uintptr_t used = (uintptr_t)self - (uintptr_t)__builtin_frame_address(0);

    if (self && used < HL_HANDLER_STACK_SIZE / 2) {
        run(argument);
    } else if (self && self->has_program_altstack && used > HL_HANDLER_STACK_SIZE) {
        hl_arch_call_on_stack(run, argument, self);
    } else {
        /* A handler of the program may have left frames on ours, and switched stacks. */
        char *stack = hl_map_memory(HL_HANDLER_STACK_SIZE);
        if (!stack)
            return;
        hl_arch_call_on_stack(run, argument, stack + HL_HANDLER_STACK_SIZE);
        hl_unmap_memory(stack, HL_HANDLER_STACK_SIZE);
    }
}

void hl_run_quietly(void (*run)(void *), void *argument)
{
    int program_errno = errno;
    hl_signals mask = hl_mask_signals(SIG_SETMASK, HL_ALL_SIGNALS);

    hl_run_on_roomy_stack(run, argument);
    hl_mask_signals(SIG_SETMASK, mask);
    errno = program_errno;
}

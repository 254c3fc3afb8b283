#include "runtime/dump/positions.h"

#include "runtime/blocked.h"
#include "runtime/os.h"
#include "runtime/record/stacks.h"
#include "runtime/sys.h"
#include "runtime/threads.h"

#include <linux/futex.h>

/* Scalars lie at either end of a frame, and arrays between. A leaf keeps its own below the stack
 * pointer. */
enum { FRAME_END_SIZE = 1024, RED_ZONE_SIZE = 128 };

enum { MOST_TRIES = 3 };

struct walk {
    enum hl_position_state state;
    struct hl_blocked_call call; /* of a running thread, only PC and SP */
    uint64_t live_state;         /* a hash of what only the innermost frame has */
    struct hl_stack stack;
    struct hl_frame_state states[HL_MAX_DEPTH];
};

static HL_THREAD_LOCAL uint64_t own_cpu_ns, resumed_at_cpu_ns;

static uint64_t caller_cpu_ns(void)
{
    return hl_thread_cpu_ns((int)HL_SYS(gettid, 0));
}

void hl_stop_own_clock(void)
{
    own_cpu_ns += caller_cpu_ns() - resumed_at_cpu_ns;
}

void hl_resume_own_clock(void)
{
    resumed_at_cpu_ns = caller_cpu_ns();
}

static uint64_t mix(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return digest ^ digest >> 32;
}

static uint64_t mix_memory(uint64_t digest, uintptr_t start, size_t size)
{
    uint64_t words[2 * FRAME_END_SIZE / sizeof(uint64_t)];

    if (hl_read_checked(words, start, size))
        for (size_t i = 0; i < size / sizeof *words; i++)
            digest = mix(digest, words[i]);
    return digest;
}

static uint64_t mix_frame(uint64_t digest, uintptr_t low, uintptr_t high)
{
    if (high <= low)
        return digest;
    if (high - low <= 2 * FRAME_END_SIZE)
        return mix_memory(digest, low, high - low);
    digest = mix_memory(digest, low, FRAME_END_SIZE);
    return mix_memory(digest, high - FRAME_END_SIZE, FRAME_END_SIZE);
}

static void fill_digests(uint32_t *digests, const struct walk *walk)
{
    uint64_t digest = 0;

    for (uint32_t i = walk->stack.depth; i--;) {
        digest = mix(digest, walk->states[i].saved_registers);
        if (i + 1 < walk->stack.depth)
            digest = mix_frame(digest, walk->states[i].sp, walk->states[i + 1].sp);
        digests[i] = (uint32_t)(i ? digest : mix(digest, walk->live_state));
    }
}

static struct hl_futex_wait futex_wait_in(const struct hl_blocked_call *call)
{
    struct hl_futex_wait wait = {0};

    if (call->number != SYS_futex)
        return wait;
    wait.address = call->arguments[0];
    wait.is_shared = !(call->arguments[1] & FUTEX_PRIVATE_FLAG);
    wait.expected = (uint32_t)call->arguments[2];
    wait.has_timeout = call->arguments[3] != 0;
    hl_read_checked(wait.words, wait.address, sizeof wait.words);
    return wait;
}

/* Returns the record, not yet committed; or NULL if the image is full. */
static struct hl_position_record *draft_position(struct hl_snapshot *snapshot,
                                                 const struct hl_member *member,
                                                 const struct walk *walk)
{
    struct hl_image *image = &snapshot->image;
    uint32_t depth = walk->stack.depth;
    hl_ref frame = hl_add_stack(image, &walk->stack, NULL, image->capacity);
    struct hl_position_record *position =
        hl_image_reserve(image, sizeof *position + depth * sizeof *position->digests);

    if (!position)
        return NULL;
    position->thread = member->thread;
    position->frame = frame;
    position->state = walk->state;
    position->unix_ns = snapshot->look_unix_ns;
    position->pc = walk->call.pc;
    if (walk->state == HL_FOUND_BLOCKED)
        position->futex = futex_wait_in(&walk->call);
    position->digest_count = depth;
    fill_digests(position->digests, walk);
    return position;
}

static void walk_from(const ucontext_t *context, struct walk *walk)
{
    struct hl_blocked_call *call = &walk->call;

    *call = (struct hl_blocked_call){.pc = hl_arch_context_pc(context),
                                     .sp = hl_arch_context_sp(context)};
    walk->state = hl_arch_context_syscall(context, &call->number, call->arguments)
                      ? HL_FOUND_BLOCKED
                      : HL_FOUND_RUNNING;
    hl_unwind_with_states(&(struct hl_unwinder){0}, context, &walk->stack, walk->states);
}

void hl_note_own_position(struct hl_snapshot *snapshot, struct hl_member *member,
                          const ucontext_t *context)
{
    struct walk walk;

    walk_from(context, &walk);
    walk.live_state =
        mix_frame(hl_arch_context_digest(context), walk.call.sp - RED_ZONE_SIZE, walk.call.sp);
    struct hl_position_record *position = draft_position(snapshot, member, &walk);
    if (!position)
        return;
    position->cpu_ns = own_cpu_ns;
    member->position = hl_image_commit(&snapshot->image, position, HL_RECORD_POSITION);
}

/* A thread that is in a handler of ours is shown where the signal met it. */
static bool walk_from_handler(const struct hl_member *member, struct walk *walk)
{
    const ucontext_t *interrupted_at = member->known ? member->known->interrupted_at : NULL;
    ucontext_t context;

    if (!interrupted_at || !hl_read_checked(&context, (uintptr_t)interrupted_at, sizeof context))
        return false;
    walk_from(&context, walk);
    return member->known->interrupted_at == interrupted_at;
}

static bool walk_sleeper(const struct hl_member *member, struct walk *walk)
{
    walk->state = HL_FOUND_BLOCKED;
    if (hl_look_at_thread(member->tid, &walk->call, &walk->stack, walk->states) != HL_LOOK_BLOCKED)
        return false;
    if (walk_from_handler(member, walk))
        return true;
    /* The rest of a cut-off stack takes registers that only a handler sees. */
    bool is_restartable = walk->call.number == SYS_futex && !walk->call.arguments[3];
    return walk->stack.end == HL_STACK_WHOLE || !is_restartable || member->is_called;
}

/* Returns false if the thread has run since CPU_NS, and may have changed its stack under the walk.
 */
static bool note_from_outside(struct hl_snapshot *snapshot, struct hl_member *member,
                              struct walk *walk, uint64_t cpu_ns)
{
    walk->live_state = 0;
    struct hl_position_record *position = draft_position(snapshot, member, walk);
    if (!position || hl_thread_cpu_ns(member->tid) != cpu_ns)
        return false;
    position->flags = HL_POSITION_FROM_OUTSIDE;
    position->cpu_ns = cpu_ns;
    member->position = hl_image_commit(&snapshot->image, position, HL_RECORD_POSITION);
    return true;
}

bool hl_note_blocked_position(struct hl_snapshot *snapshot, struct hl_member *member)
{
    struct walk walk;

    for (int tries = 0; tries < MOST_TRIES; tries++) {
        uint64_t cpu_ns = hl_thread_cpu_ns(member->tid);
        if (!walk_sleeper(member, &walk))
            return false;
        if (note_from_outside(snapshot, member, &walk, cpu_ns))
            return true;
    }
    return false;
}

void hl_note_silence(struct hl_snapshot *snapshot, struct hl_member *member)
{
    struct hl_position_record silence = {.tag = hl_make_tag(HL_RECORD_POSITION, sizeof silence),
                                         .thread = member->thread,
                                         .state = HL_FOUND_SILENT,
                                         .unix_ns = snapshot->look_unix_ns};
    uint64_t cpu_ns = hl_thread_cpu_ns(member->tid);
    struct walk walk;

    if (!walk_from_handler(member, &walk) || !note_from_outside(snapshot, member, &walk, cpu_ns))
        member->position = hl_image_append(&snapshot->image, &silence, sizeof silence);
}

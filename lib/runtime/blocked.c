#include "runtime/blocked.h"

#include "base/buffer.h"
#include "runtime/process.h"

#include <errno.h>
#include <string.h>

/* "NUMBER ARGUMENT*6 SP PC", "-1 SP PC", or "running". */
static bool parse_call(const char *text, struct hl_blocked_call *call)
{
    uint64_t fields[9] = {0};
    struct hl_word word;
    size_t count = 0;

    *call = (struct hl_blocked_call){.number = -1};
    for (const char *rest = text; count < 9 && hl_next_word(&rest, &word); count++)
        hl_take_number(&word.start, &fields[count]);
    if (count < 3)
        return false;
    if (count == 9) {
        call->number = (long)fields[0];
        memcpy(call->arguments, fields + 1, sizeof call->arguments);
    }
    call->sp = fields[count - 2];
    call->pc = fields[count - 1];
    return true;
}

enum hl_thread_look hl_look_at_thread(int tid, struct hl_blocked_call *call, struct hl_stack *stack,
                                      struct hl_frame_state *states)
{
    char path[64], before[256], after[256];

    hl_print_to(path, sizeof path, "/proc/%d/task/%d/syscall", hl_process.pid, tid);
    long size = hl_read_start_of(path, before, sizeof before);
    if (size < 0)
        return size == -ENOENT || size == -ESRCH ? HL_LOOK_GONE : HL_LOOK_DENIED;
    if (!parse_call(before, call))
        return HL_LOOK_RUNNING;
    if (!call->pc)
        return HL_LOOK_GONE;
    if (states)
        hl_unwind_blocked_with_states(call->pc, call->sp, stack, states);
    else
        hl_unwind_blocked(call->pc, call->sp, stack);
    hl_read_start_of(path, after, sizeof after);
    return strcmp(before, after) == 0 ? HL_LOOK_BLOCKED : HL_LOOK_RUNNING;
}

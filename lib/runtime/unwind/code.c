#include "runtime/unwind/code.h"

#include <string.h>

enum { LONGEST_CALL = 7, LONGEST_STUB = 4, LONGEST_PROLOGUE = 64 };

typedef uint8_t padded_code[2 * HL_CODE_MARGIN];

/* The code at ADDRESS with a margin on each side, or NULL. Code can lie at the very edge of its
 * mapping: then the margins are made up of zeros, in PADDED. */
static const uint8_t *code_at(struct hl_window *window, uintptr_t address, padded_code padded)
{
    uintptr_t start = address - HL_CODE_MARGIN;
    const uint8_t *bytes = hl_window_at(window, start, sizeof(padded_code));

    if (bytes)
        return bytes + HL_CODE_MARGIN;

    size_t to_edge = -start % HL_SMALLEST_PAGE;
    if (to_edge >= sizeof(padded_code) || to_edge == 0)
        return NULL;
    memset(padded, 0, sizeof(padded_code));
    bool readable = to_edge > HL_CODE_MARGIN ? hl_read_checked(padded, start, to_edge)
                                             : hl_read_checked(padded + to_edge, start + to_edge,
                                                               sizeof(padded_code) - to_edge);
    return readable ? padded + HL_CODE_MARGIN : NULL;
}

struct hl_instruction hl_code_decode(struct hl_window *window, uintptr_t address)
{
    padded_code padded;
    const uint8_t *code = code_at(window, address, padded);

    return code ? hl_arch_decode(code, address) : (struct hl_instruction){.flow = HL_FLOW_LOST};
}

bool hl_code_is_sigreturn(struct hl_window *window, uintptr_t address)
{
    padded_code padded;
    const uint8_t *code = code_at(window, address, padded);

    return code && hl_arch_is_sigreturn(code);
}

enum hl_call_check hl_code_call_before(struct hl_window *window, uintptr_t return_address,
                                       struct hl_instruction *call)
{
    /* The tail of a long call can look like a short one, so the most usual sizes come first. */
    static const uint8_t sizes[] = {5, 6, 4, 3, 2, LONGEST_CALL};
    padded_code padded;

    if (!code_at(window, return_address - LONGEST_CALL, padded) &&
        !code_at(window, return_address - 1, padded))
        return HL_CALL_UNREADABLE;
    for (size_t i = 0; i < sizeof sizes; i++) {
        *call = hl_code_decode(window, return_address - sizes[i]);
        if (call->flow == HL_FLOW_CALL && call->size == sizes[i])
            return HL_CALL_FOUND;
    }
    return HL_CALL_ABSENT;
}

static uintptr_t destination(const struct hl_instruction *instruction)
{
    uintptr_t target = instruction->target;

    if (instruction->pointer && !hl_read_checked(&target, instruction->pointer, sizeof target))
        return 0;
    return target;
}

uintptr_t hl_code_callee(struct hl_window *window, const struct hl_instruction *call)
{
    uintptr_t target = destination(call), address = target;

    for (int i = 0; target && i < LONGEST_STUB; i++) {
        struct hl_instruction instruction = hl_code_decode(window, address);
        if (instruction.flow == HL_FLOW_LEAVE)
            return destination(&instruction);
        if (instruction.flow != HL_FLOW_NEXT || hl_code_writes(&instruction, HL_SP))
            break;
        address += instruction.size;
    }
    return target;
}

bool hl_code_writes(const struct hl_instruction *instruction, unsigned reg)
{
    for (unsigned i = 0; i < instruction->move_count; i++)
        if (instruction->moves[i].kind != HL_MOVE_STORE && instruction->moves[i].reg == reg)
            return true;
    return instruction->clobbered & hl_register_bit(reg);
}

uintptr_t hl_code_keeps_until(struct hl_window *window, unsigned reg, uintptr_t start,
                              uintptr_t end)
{
    for (int i = 0; i < LONGEST_PROLOGUE && start < end; i++) {
        struct hl_instruction instruction = hl_code_decode(window, start);
        if (instruction.size == 0)
            break;
        if (instruction.flow == HL_FLOW_NEXT && hl_code_writes(&instruction, reg))
            return start + 1;
        start += instruction.size;
    }
    return end;
}

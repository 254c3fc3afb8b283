/* What the unwinder must know about a CPU: its registers, its signal frames and its instructions.
 */
#ifndef HL_RUNTIME_ARCH_FRAMES_H
#define HL_RUNTIME_ARCH_FRAMES_H

#include <stdbool.h>
#include <stdint.h>

/* Registers have numbers of our own. The first four mean the same on every CPU. HL_FAULT is the
 * address of the latest fault, which the kernel saves with the registers. */
enum { HL_SP, HL_FP, HL_PC, HL_FAULT, HL_MAX_REGISTERS = 34, HL_NO_REGISTER = 0xff };

/* Bit N stands for register N. */
typedef uint64_t hl_register_set;

static inline hl_register_set hl_register_bit(unsigned number)
{
    return number < HL_MAX_REGISTERS ? (hl_register_set)1 << number : 0;
}

extern const unsigned hl_arch_register_count;

/* The registers that a call leaves as they were, HL_SP and HL_FP among them. */
extern const hl_register_set hl_arch_preserved;

/* Where each register lies in a ucontext_t. */
extern const uint16_t hl_arch_context_offsets[];

/* How far above the stack pointer the ucontext_t lies, once a signal handler has returned. */
extern const unsigned hl_arch_signal_context_offset;

/* Our number for a register of DWARF's, or HL_NO_REGISTER. */
unsigned hl_arch_register(uint64_t dwarf_number);

/* Whether DWARF's register stands for a constant of this machine, such as the length of a vector.
 */
bool hl_arch_constant_register(uint64_t dwarf_number, int64_t *value);

/* The bits of a return address that remain when its authentication code is removed. */
uintptr_t hl_arch_address_mask(void);

/* The return address that makecontext gives a coroutine's first function. Not signal-safe. */
uintptr_t hl_arch_coroutine_exit(void);

/* The functions below may read this many bytes on either side of CODE. */
enum { HL_CODE_MARGIN = 32 };

/* Whether CODE is one of the instructions through which a signal handler returns. */
bool hl_arch_is_sigreturn(const uint8_t *code);

enum hl_flow {
    HL_FLOW_NEXT,
    HL_FLOW_BRANCH, /* to the target or to the next instruction */
    HL_FLOW_JUMP,
    HL_FLOW_CALL,
    HL_FLOW_LEAVE, /* a return, or a tail call through a linkage table; its moves set HL_PC */
    HL_FLOW_LOST,  /* a trap, a computed jump or no instruction at all */
};

struct hl_move {
    enum { HL_MOVE_SET, HL_MOVE_LOAD, HL_MOVE_STORE } kind; /* to or from BASE + OFFSET */
    uint8_t reg, base;
    int32_t offset;
};

/* An instruction, as far as it bears on the stack frame. */
struct hl_instruction {
    unsigned size;
    enum hl_flow flow;
    uintptr_t target;  /* where it leads, or 0 */
    uintptr_t pointer; /* or else where that is stored, or 0 */
    unsigned move_count;
    struct hl_move moves[3];   /* take effect in order */
    hl_register_set clobbered; /* may be changed in other ways */
};

static inline void hl_add_move(struct hl_instruction *instruction, struct hl_move move)
{
    instruction->moves[instruction->move_count++] = move;
}

/* CODE holds a copy of the bytes at ADDRESS. */
struct hl_instruction hl_arch_decode(const uint8_t *code, uintptr_t address);

#endif

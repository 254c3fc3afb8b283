#include "runtime/unwind/frame_pointer.h"

#include "runtime/unwind/code.h"
#include "runtime/unwind/modules.h"

enum { FRAME_ALIGNMENT = 16, LARGEST_SEARCH = 1 << 20 };

/* How far the stack pointer lies below the frame pointer, along a function's code. */
struct sweep {
    enum { BEFORE_PROLOGUE, PROLOGUE, BODY } part;
    int64_t depth, body_depth;
    bool is_fixed; /* the depth at each instruction is the same on every visit */
};

static void sweep_move(struct sweep *sweep, struct hl_move move)
{
    bool sets = move.kind == HL_MOVE_SET;

    if (sweep->part == BEFORE_PROLOGUE) {
        if (sets && move.reg == HL_FP && move.base == HL_SP)
            *sweep = (struct sweep){PROLOGUE, move.offset, move.offset, true};
    } else if (sets && move.reg == HL_SP && move.base == HL_SP) {
        sweep->depth -= move.offset;
        sweep->body_depth =
            sweep->part == PROLOGUE && move.offset < 0 ? sweep->depth : sweep->body_depth;
    } else if (move.kind != HL_MOVE_STORE && move.reg == HL_SP) {
        sweep->is_fixed &= move.base == HL_FP && sweep->depth <= sweep->body_depth;
    }
}

/* Arguments are pushed and dropped between two branches. Whatever else goes deeper is an
 * allocation. */
static void sweep_instruction(struct sweep *sweep, const struct hl_instruction *instruction)
{
    bool allocates = instruction->clobbered & hl_register_bit(HL_SP);

    for (unsigned i = 0; i < instruction->move_count; i++)
        sweep_move(sweep, instruction->moves[i]);
    if (sweep->part == BEFORE_PROLOGUE || (instruction->flow == HL_FLOW_NEXT && !allocates))
        return;
    sweep->part = BODY;
    sweep->is_fixed &= !allocates;
    if (instruction->flow != HL_FLOW_CALL) {
        sweep->is_fixed &= sweep->depth <= sweep->body_depth;
        sweep->depth = sweep->body_depth;
    }
}

/* Returns false if the DEPTH at PC varies. */
static bool find_fixed_depth(struct hl_function function, uintptr_t pc, int64_t *depth)
{
    struct sweep sweep = {.part = BEFORE_PROLOGUE};
    struct hl_instruction instruction;
    struct hl_window code;
    bool met_pc = false;

    hl_window_open(&code, HL_MAY_VANISH);
    for (uintptr_t address = function.start; address < function.end; address += instruction.size) {
        instruction = hl_code_decode(&code, address);
        if (instruction.size == 0)
            return false;
        sweep_instruction(&sweep, &instruction);
        if (address + instruction.size == pc) {
            met_pc = sweep.part != BEFORE_PROLOGUE;
            *depth = sweep.depth;
        }
    }
    return met_pc && sweep.is_fixed;
}

/* The stack that follows from a guess. Dead frames lie about in uninitialised buffers, and lead
 * into the live ones: so it takes more than reaching the root. */
struct chain {
    bool is_whole;
    uintptr_t first_callee;  /* where its first call led, or 0 if that was computed */
    unsigned computed_calls; /* but for the root's */
    bool meets_function;     /* the function is on it again */
    bool skips_function;     /* a call to the function seems to have led to another */
};

static void note_call(struct chain *chain, uintptr_t callee, uintptr_t function, uintptr_t inner_pc)
{
    if (!inner_pc) {
        chain->first_callee = callee;
        return;
    }
    bool is_function = hl_unwind_function_start(inner_pc - 1) == function;
    chain->meets_function |= is_function;
    chain->skips_function |= callee == function && !is_function;
}

/* Returns false if the word is no return address. Most are not, and this is the quickest way to
 * tell. */
static __attribute__((noinline)) bool find_callee(uintptr_t return_address, uintptr_t *callee)
{
    struct hl_instruction call;
    struct hl_window code;

    hl_window_open(&code, HL_MAY_VANISH);
    bool found = hl_code_call_before(&code, return_address, &call) == HL_CALL_FOUND;
    *callee = found ? hl_code_callee(&code, &call) : 0;
    return found;
}

static struct chain follow_chain(struct hl_walk *trial, const struct hl_walk *walk, uintptr_t fp,
                                 uintptr_t function)
{
    struct chain chain = {0};
    uintptr_t inner_pc = 0;

    trial->frame = walk->frame;
    trial->frame.registers[HL_FP] = fp;
    trial->site = walk->site;
    trial->has_rule = false;
    for (int depth = 0; depth < HL_MAX_DEPTH; depth++) {
        enum hl_step step = hl_walk_step(trial);
        chain.is_whole = step == (enum hl_step)HL_STACK_WHOLE;
        uintptr_t pc = trial->frame.registers[HL_PC], callee;
        if (step != HL_STEP_TAKEN || (!find_callee(pc, &callee) && depth == 0) ||
            !hl_walk_identify(trial, HL_FROM_CACHE))
            break;
        note_call(&chain, callee, function, inner_pc);
        chain.computed_calls += !callee && !(trial->site.flags & HL_SITE_ROOT);
        inner_pc = pc;
    }
    return chain;
}

static uintptr_t search(const struct hl_walk *walk, uintptr_t function)
{
    uintptr_t first = (walk->frame.registers[HL_SP] + FRAME_ALIGNMENT - 1) & -FRAME_ALIGNMENT;
    struct hl_walk trial;
    bool is_first_whole = true;

    hl_walk_begin(&trial, HL_MAY_VANISH);
    for (uintptr_t fp = first; fp - first < LARGEST_SEARCH && hl_window_at(&trial.stack, fp, 1);
         fp += FRAME_ALIGNMENT) {
        struct chain chain = follow_chain(&trial, walk, fp, function);
        if (!chain.is_whole || chain.skips_function)
            continue;
        if (chain.first_callee == function)
            return fp;
        /* A computed call, as to main, could have led anywhere. It counts only if nothing else
         * does. */
        if (!chain.first_callee && is_first_whole && chain.computed_calls <= 1 &&
            !chain.meets_function)
            return fp;
        is_first_whole &= chain.meets_function;
    }
    return 0;
}

uintptr_t hl_find_frame_pointer(const struct hl_walk *walk)
{
    uintptr_t pc = walk->frame.registers[HL_PC];
    struct hl_function function;
    int64_t depth = 0;

    if (!hl_function_at(pc - 1, &function))
        return 0;
    if (find_fixed_depth(function, pc, &depth))
        return walk->frame.registers[HL_SP] + depth;
    return search(walk, function.start);
}

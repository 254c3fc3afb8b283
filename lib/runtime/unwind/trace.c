/* Every path through a function that keeps to the calling convention ends with the same stack
 * pointer and return address, so any one of them will do, whether or not the program could take it.
 * Along it, each register is kept as a value in terms of the registers at the start. */
#include "runtime/unwind/trace.h"

#include "runtime/unwind/code.h"

enum { MAX_INSTRUCTIONS = 4096, MAX_PATHS = 8, MAX_STORES = 32, BRANCH_BITS = 2048 };
enum { CALL_ALIGNMENT = 16 };

struct store {
    struct hl_value address, value;
};

struct path {
    struct hl_rule registers;
    struct hl_value sp_at_call; /* the highest, or unknown */
    bool passed_call;
    unsigned store_count;
    struct store stores[MAX_STORES];
};

struct tracer {
    struct hl_window *window;
    unsigned instructions_left;
    uint8_t turned[BRANCH_BITS / 8]; /* by a hash of each branch's address */
};

static struct store *find_store(struct path *path, struct hl_value address)
{
    for (unsigned i = 0; i < path->store_count; i++)
        if (hl_value_equals(path->stores[i].address, address))
            return &path->stores[i];
    return NULL;
}

/* Only pushes matter: other stores are to data, and leave saved registers alone. */
static bool remember_store(struct path *path, struct hl_value address, struct hl_value value)
{
    struct store *store = find_store(path, address);

    if (!store && path->store_count == MAX_STORES)
        return false;
    *(store ? store : &path->stores[path->store_count++]) = (struct store){address, value};
    return true;
}

static bool apply_move(struct path *path, struct hl_move move)
{
    struct hl_value *registers = path->registers.caller, ignored = HL_UNKNOWN_VALUE;
    struct hl_value *reg = move.reg == HL_NO_REGISTER ? &ignored : &registers[move.reg];
    struct hl_value address = hl_value_add(registers[move.base], move.offset);

    if (move.kind == HL_MOVE_SET) {
        *reg = address;
    } else if (move.kind == HL_MOVE_LOAD) {
        const struct store *store = find_store(path, address);
        *reg = store ? store->value : hl_value_load(address);
    } else if (hl_value_is_known(address) && (move.base == HL_SP || move.base == HL_FP)) {
        return remember_store(path, address, *reg);
    }
    return true;
}

static void pass_call(struct path *path)
{
    struct hl_value sp = path->registers.caller[HL_SP];

    hl_rule_forget(&path->registers, ~hl_arch_preserved);
    if (hl_value_is_known(sp) &&
        (sp.base != path->sp_at_call.base || sp.offset > path->sp_at_call.offset))
        path->sp_at_call = sp;
}

/* A branch goes first the way that gets on: forward, or out of its loop. On each later visit it
 * goes the other way than before, so that all code is reached in the end. */
static bool takes_branch(struct tracer *tracer, uintptr_t address, uintptr_t target)
{
    unsigned bit = (address ^ address / BRANCH_BITS) % BRANCH_BITS;
    bool turned = tracer->turned[bit / 8] >> bit % 8 & 1;

    tracer->turned[bit / 8] ^= 1 << bit % 8;
    return (target > address) != turned;
}

/* A path that runs on after a call that never returns gets into the next function, and comes out of
 * it with a frame that cannot be the caller's. */
static bool ends_soundly(const struct path *path)
{
    struct hl_value sp = path->registers.caller[HL_SP], call = path->sp_at_call;

    if (!hl_value_is_known(sp) || !hl_value_is_known(path->registers.caller[HL_PC]))
        return false;
    if (call.base != sp.base || call.loads || sp.loads)
        return true;
    return sp.offset > call.offset && ((int64_t)sp.offset - call.offset) % CALL_ALIGNMENT == 0;
}

static bool follow_path(struct tracer *tracer, struct path *path, uintptr_t address)
{
    for (; tracer->instructions_left > 0; tracer->instructions_left--) {
        struct hl_instruction instruction = hl_code_decode(tracer->window, address);
        enum hl_flow flow = instruction.flow;

        for (unsigned i = 0; i < instruction.move_count; i++)
            if (!apply_move(path, instruction.moves[i]))
                return false;
        hl_rule_forget(&path->registers, instruction.clobbered);
        if (flow == HL_FLOW_LEAVE || flow == HL_FLOW_LOST)
            return flow == HL_FLOW_LEAVE && ends_soundly(path);
        if (flow == HL_FLOW_CALL) {
            pass_call(path);
            path->passed_call = true;
        }

        bool jumps = flow == HL_FLOW_JUMP ||
                     (flow == HL_FLOW_BRANCH && takes_branch(tracer, address, instruction.target));
        address = jumps ? instruction.target : address + instruction.size;
    }
    return false;
}

bool hl_trace_to_return(struct hl_window *window, uintptr_t pc, bool is_calling,
                        struct hl_rule *rule)
{
    struct tracer tracer = {.window = window, .instructions_left = MAX_INSTRUCTIONS};
    bool found = false, is_disputed = false;

    for (int i = 0; i < MAX_PATHS; i++) {
        struct path path = {.sp_at_call = HL_UNKNOWN_VALUE};

        hl_rule_reset(&path.registers);
        if (is_calling)
            pass_call(&path);
        if (!follow_path(&tracer, &path, pc))
            continue;
        is_disputed |= found && !hl_value_equals(rule->caller[HL_SP], path.registers.caller[HL_SP]);
        *rule = path.registers;
        hl_rule_forget(rule, ~(hl_arch_preserved | hl_register_bit(HL_PC)));
        found = true;
        /* Any call might be one that never returns, so paths with calls must all agree. */
        if (!path.passed_call)
            return true;
    }
    return found && !is_disputed;
}

/* Every path through a function that keeps to the calling convention ends with the same stack
 * pointer and return address, so any one of them will do, whether or not the program could take it.
 * Along it, each register is kept as a value in terms of the registers at the start. */
#include "runtime/unwind/trace.h"

#include "runtime/unwind/code.h"

enum { LONGEST_PATH = 4096, MAX_PATHS = 8, MAX_STORES = 32, BRANCH_BITS = 4096 };
enum { CALL_ALIGNMENT = 16 };

struct store {
    struct hl_value address, value;
};

struct path {
    unsigned number;
    uint8_t turned[BRANCH_BITS / 8]; /* by a hash of each branch's address */
    struct hl_rule registers;
    struct hl_value sp_at_call; /* the highest, or unknown */
    bool passed_call;
    unsigned store_count;
    struct store stores[MAX_STORES];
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

/* The first path skips all it can, which is the short way through a long kernel. The second falls
 * through, as compilers put errors out of line. The others choose at random. */
static bool prefers_branch(const struct path *path, uintptr_t address, uintptr_t target)
{
    if (path->number < 2)
        return path->number == 0 && target > address;
    return (address % HL_SMALLEST_PAGE * 0x9e3779b97f4a7c15) >> (64 - path->number) & 1;
}

/* Each visit goes the other way than the one before, so that every loop ends. */
static bool takes_branch(struct path *path, uintptr_t address, uintptr_t target)
{
    unsigned bit = address % BRANCH_BITS;
    bool turned = path->turned[bit / 8] >> bit % 8 & 1;

    path->turned[bit / 8] ^= 1 << bit % 8;
    return prefers_branch(path, address, target) != turned;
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

static bool follow_path(struct hl_window *window, struct path *path, uintptr_t address)
{
    /* A path may end in an endless loop. The later ones are only second opinions. */
    for (unsigned left = LONGEST_PATH / (1 + path->number); left > 0; left--) {
        struct hl_instruction instruction = hl_code_decode(window, address);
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
                     (flow == HL_FLOW_BRANCH && takes_branch(path, address, instruction.target));
        address = jumps ? instruction.target : address + instruction.size;
    }
    return false;
}

bool hl_trace_to_return(struct hl_window *window, uintptr_t pc, bool is_calling,
                        struct hl_rule *rule)
{
    bool found = false, is_disputed = false;

    for (unsigned i = 0; i < MAX_PATHS; i++) {
        struct path path = {.number = i, .sp_at_call.base = HL_NO_REGISTER};

        hl_rule_reset(&path.registers);
        if (is_calling)
            pass_call(&path);
        if (!follow_path(window, &path, pc))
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

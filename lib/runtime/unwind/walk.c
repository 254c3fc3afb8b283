#include "runtime/unwind/walk.h"

#include "runtime/unwind/modules.h"

/* Two addresses at this distance are taken to be on different stacks. */
enum { FAR_APART = 1 << 16 };

typedef uintptr_t __attribute__((may_alias, aligned(1))) stack_word;

void hl_walk_begin(struct hl_walk *walk, enum hl_steadiness steadiness)
{
    walk->epoch = hl_modules_epoch();
    walk->address_mask = hl_arch_address_mask();
    walk->steadiness = steadiness;
    walk->bounds = (struct hl_unwinder){0};
    walk->slot = NULL;
    hl_window_open(&walk->stack, HL_MAY_VANISH);
}

static bool find_in_cache(struct hl_walk *walk, uintptr_t pc, uintptr_t *start)
{
    struct hl_site *site = &walk->site;
    struct hl_cached_site *slot = hl_cache_find(pc, walk->frame.is_calling, start, site);

    walk->slot = slot;
    if (!slot || site->epoch == walk->epoch)
        return slot;
    if (!hl_site_still_holds(*start, site))
        return false;
    site->epoch = walk->epoch;
    if (site->epoch)
        hl_cache_put(slot, *start, site);
    return true;
}

bool hl_walk_identify(struct hl_walk *walk, enum hl_diligence diligence)
{
    struct hl_site *site = &walk->site;
    uintptr_t pc = walk->frame.registers[HL_PC], start;

    walk->has_rule = diligence != HL_FROM_CACHE || !find_in_cache(walk, pc, &start);
    if (walk->has_rule) {
        unsigned flags = (walk->frame.is_calling ? HL_SITE_CALLING : 0) |
                         (diligence == HL_FROM_CODE ? HL_SITE_TRACED : 0);
        if (walk->frame.has_all_registers && walk->frame.registers[HL_FAULT] == pc)
            flags |= HL_SITE_FAULTED;
        if (!hl_site_describe(pc, flags, walk->steadiness, &start, site, &walk->rule))
            return false;
        site->epoch = walk->epoch;
        /* Code without a file may change at any time. */
        if (diligence == HL_FROM_CACHE && site->epoch &&
            hl_place_module(site->place) != HL_NO_MODULE)
            hl_cache_add(pc, start, site);
    }
    walk->place = site->place + (pc - start);
    return true;
}

static bool is_within(struct hl_unwinder bounds, uintptr_t address)
{
    return address >= bounds.stack_low && address < bounds.stack_high &&
           bounds.stack_high - address >= sizeof(stack_word);
}

static uintptr_t load(struct hl_walk *walk, uintptr_t address)
{
    const void *word = is_within(walk->bounds, address)
                           ? (const void *)address
                           : hl_window_at(&walk->stack, address, sizeof(stack_word));

    return word ? *(const stack_word *)word : 0;
}

static bool is_untracked(const struct hl_frame *frame, struct hl_value value)
{
    return !frame->has_all_registers && hl_value_is_known(value) && value.base > HL_PC;
}

/* Returns 0 if the value is unknown. */
static uintptr_t evaluate(struct hl_walk *walk, struct hl_value value)
{
    if (!hl_value_is_known(value) || is_untracked(&walk->frame, value))
        return 0;

    uintptr_t result = walk->frame.registers[value.base];
    if (!result)
        return 0;
    result += value.offset;
    if (value.loads >= 1) {
        result = load(walk, result);
        result += result ? value.after : 0;
    }
    return value.loads == 2 ? load(walk, result) : result;
}

/* Stacks grow down, so every step goes up, unless it leaves a stack that was switched to. */
static bool makes_progress(const struct hl_walk *walk, uintptr_t sp)
{
    uintptr_t from = walk->frame.registers[HL_SP];

    if (sp > from || (sp == from && !walk->frame.is_calling) || walk->site.flags & HL_SITE_SIGNAL)
        return true;
    return !is_within(walk->bounds, from) && (is_within(walk->bounds, sp) || from - sp > FAR_APART);
}

static void restore_other_registers(struct hl_walk *walk)
{
    uintptr_t registers[HL_MAX_REGISTERS];

    for (unsigned reg = HL_PC + 1; reg < hl_arch_register_count; reg++)
        registers[reg] = evaluate(walk, walk->rule.caller[reg]);
    for (unsigned reg = HL_PC + 1; reg < hl_arch_register_count; reg++)
        walk->frame.registers[reg] = registers[reg];
}

enum hl_step hl_walk_step(struct hl_walk *walk)
{
    const struct hl_site *site = &walk->site;
    struct hl_frame *frame = &walk->frame;
    bool is_signal = site->flags & HL_SITE_SIGNAL;

    if (site->flags & HL_SITE_ROOT)
        return (enum hl_step)HL_STACK_WHOLE;
    if (!hl_value_is_known(site->sp) || !hl_value_is_known(site->pc))
        return (enum hl_step)HL_STACK_NO_RULE;
    if (is_untracked(frame, site->sp) || is_untracked(frame, site->pc) ||
        is_untracked(frame, site->fp))
        return HL_STEP_NEEDS_ALL_REGISTERS;

    uintptr_t sp = evaluate(walk, site->sp), fp = evaluate(walk, site->fp);
    uintptr_t pc = evaluate(walk, site->pc) & walk->address_mask;
    if (!sp || (!pc && !is_signal))
        return (enum hl_step)HL_STACK_BAD_READ;
    if (!makes_progress(walk, sp))
        return (enum hl_step)HL_STACK_STUCK;

    if (is_signal)
        hl_rule_for_signal(&walk->rule);
    frame->has_all_registers = is_signal || (frame->has_all_registers && walk->has_rule);
    if (frame->has_all_registers)
        restore_other_registers(walk);
    frame->registers[HL_SP] = sp;
    frame->registers[HL_FP] = fp;
    frame->registers[HL_PC] = pc;
    frame->is_calling = !is_signal;
    return HL_STEP_TAKEN;
}

static __attribute__((noinline)) const struct hl_cached_site *look_up_call(uintptr_t pc)
{
    struct hl_site site;
    uintptr_t start;
    const struct hl_cached_site *slot = hl_cache_find(pc, true, &start, &site);

    return slot && hl_slot_begin_read(&slot->start) == pc ? slot : NULL;
}

/* Mostly it follows its CALLEE's slot, and in a recursion it is the same. Begins the read. */
static const struct hl_cached_site *slot_of_caller(const struct hl_cached_site *callee,
                                                   uintptr_t pc)
{
    if (callee && hl_slot_begin_read(&callee[1].start) == pc)
        return callee + 1;
    return callee && hl_slot_begin_read(&callee->start) == pc ? callee : look_up_call(pc);
}

void hl_walk_hurry(struct hl_walk *walk, struct hl_stack *stack)
{
    uintptr_t *registers = walk->frame.registers;
    uintptr_t sp = registers[HL_SP], fp = registers[HL_FP], pc = registers[HL_PC];
    const uintptr_t low = walk->bounds.stack_low, mask = walk->address_mask;
    const uintptr_t span = walk->bounds.stack_high - low - sizeof(stack_word);
    const uint32_t epoch = walk->epoch;
    const struct hl_cached_site *slot = walk->slot;
    uint32_t depth = stack->depth;

    if (!walk->frame.is_calling || !is_within(walk->bounds, sp))
        return;
    while (depth < HL_MAX_DEPTH) {
        slot = slot_of_caller(slot, pc);
        if (!slot)
            break;
        const struct hl_site *site = &slot->site;
        unsigned flags = site->flags;
        bool saves_fp = site->fp.loads;
        uintptr_t base = site->sp.base == HL_FP ? fp : sp, caller_sp = base + site->sp.offset;
        uintptr_t pc_at = base + site->pc.offset, fp_at = saves_fp ? base + site->fp.offset : pc_at;

        stack->places[depth] = site->place;
        if (site->epoch != epoch || !hl_slot_end_read(&slot->start, pc) ||
            !(flags & HL_SITE_PLAIN) || caller_sp <= sp || pc_at - low > span || fp_at - low > span)
            break;
        depth += !(flags & HL_SITE_HIDDEN);
        sp = caller_sp;
        pc = *(const stack_word *)pc_at & mask;
        fp = saves_fp ? *(const stack_word *)fp_at : fp;
    }
    walk->frame.has_all_registers &= sp == registers[HL_SP];
    registers[HL_SP] = sp;
    registers[HL_FP] = fp;
    registers[HL_PC] = pc;
    stack->depth = depth;
}

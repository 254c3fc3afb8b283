#include "runtime/unwind/rule.h"

struct hl_value hl_value_add(struct hl_value value, int64_t addend)
{
    bool overflows = value.loads == 0 ? __builtin_add_overflow(value.offset, addend, &value.offset)
                     : value.loads == 1 ? __builtin_add_overflow(value.after, addend, &value.after)
                                        : addend != 0;

    return overflows || !hl_value_is_known(value) ? HL_UNKNOWN_VALUE : value;
}

struct hl_value hl_value_load(struct hl_value address)
{
    if (!hl_value_is_known(address) || address.loads == 2)
        return HL_UNKNOWN_VALUE;
    address.loads++;
    return address;
}

struct hl_value hl_value_rebase(struct hl_value value, struct hl_value base)
{
    struct hl_value result = hl_value_add(base, value.offset);

    if (value.loads >= 1)
        result = hl_value_add(hl_value_load(result), value.after);
    return value.loads == 2 ? hl_value_load(result) : result;
}

void hl_rule_reset(struct hl_rule *rule)
{
    for (unsigned reg = 0; reg < HL_MAX_REGISTERS; reg++)
        rule->caller[reg] = hl_value_of(reg);
}

void hl_rule_forget(struct hl_rule *rule, hl_register_set set)
{
    for (set &= ((hl_register_set)1 << HL_MAX_REGISTERS) - 1; set; set &= set - 1)
        rule->caller[__builtin_ctzll(set)] = HL_UNKNOWN_VALUE;
}

void hl_rule_for_signal(struct hl_rule *rule)
{
    struct hl_value context = hl_value_add(hl_value_of(HL_SP), hl_arch_signal_context_offset);

    for (unsigned reg = 0; reg < hl_arch_register_count; reg++)
        rule->caller[reg] = hl_value_load(hl_value_add(context, hl_arch_context_offsets[reg]));
}

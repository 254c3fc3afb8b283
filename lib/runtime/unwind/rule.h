/* How to get a caller's registers from a frame's own. Unwind tables and machine code are both
 * reduced to this. */
#ifndef HL_RUNTIME_UNWIND_RULE_H
#define HL_RUNTIME_UNWIND_RULE_H

#include "runtime/arch/frames.h"

/* By the number of loads: BASE + OFFSET, [BASE + OFFSET] + AFTER, or [[BASE + OFFSET] + AFTER]. */
struct hl_value {
    int32_t offset;
    int16_t after;
    uint8_t base; /* a register, or HL_NO_REGISTER if the value is unknown */
    uint8_t loads;
};

struct hl_rule {
    struct hl_value caller[HL_MAX_REGISTERS];
};

#define HL_UNKNOWN_VALUE ((struct hl_value){.base = HL_NO_REGISTER})

static inline struct hl_value hl_value_of(unsigned reg)
{
    return (struct hl_value){.base = (uint8_t)reg};
}

static inline bool hl_value_is_known(struct hl_value value)
{
    return value.base != HL_NO_REGISTER;
}

static inline bool hl_value_equals(struct hl_value a, struct hl_value b)
{
    return a.offset == b.offset && a.after == b.after && a.base == b.base && a.loads == b.loads;
}

/* Results that have no such form are unknown. */
struct hl_value hl_value_add(struct hl_value value, int64_t addend);
struct hl_value hl_value_load(struct hl_value address);

/* VALUE, with its base register replaced by BASE. */
struct hl_value hl_value_rebase(struct hl_value value, struct hl_value base);

/* Makes every register keep its value. */
void hl_rule_reset(struct hl_rule *rule);

/* Makes the registers in SET unknown. */
void hl_rule_forget(struct hl_rule *rule, hl_register_set set);

/* The rule of the code through which a signal handler returns. */
void hl_rule_for_signal(struct hl_rule *rule);

#endif

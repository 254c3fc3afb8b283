/* Whether a loop is scalar or vector, and how wide. */
#include "base/buffer.h"
#include "symbols/cpu.h"
#include "symbols/loop_evidence.h"

/* Even a vectorised loop counts and compares, so integer vectors need only a quarter of it. */
enum { INTEGER_VECTOR_BONUS = 3, MOST_MNEMONICS = 4 };

/* A sample often stops just after the slow instruction. Unsampled code still counts a little. */
static uint64_t weight_of(const struct hl_symbols *symbols,
                          const struct hl_instruction *instruction)
{
    const struct hl_entry *here = hl_store_find_entry(symbols, instruction->address);
    const struct hl_entry *next =
        hl_store_find_entry(symbols, instruction->address + instruction->size);

    return 1 + (here ? here->hits : 0) + (next ? next->hits : 0);
}

/* Floating-point work decides, if there is any. */
static struct hl_arithmetic main_arithmetic(const struct hl_symbols *symbols,
                                            const struct hl_loop_evidence *evidence)
{
    static const uint16_t widths[] = {0, HL_SCALABLE_BITS, 64, 128, 256, 512};
    uint64_t weights[2][HL_COUNT_OF(widths)] = {};
    bool floating = false;
    size_t best = 0;

    HL_EACH(instruction, evidence->instructions) {
        struct hl_arithmetic kind = (*instruction)->arithmetic;
        unsigned factor = kind.vector_bits && !kind.floating ? INTEGER_VECTOR_BONUS : 1;
        floating |= kind.floating;
        for (size_t i = 0; i < HL_COUNT_OF(widths); i++)
            if (widths[i] == kind.vector_bits)
                weights[kind.floating][i] += factor * weight_of(symbols, *instruction);
    }
    for (size_t i = 1; i < HL_COUNT_OF(widths); i++)
        if (weights[floating][i] > weights[floating][best])
            best = i;
    return (struct hl_arithmetic){floating, widths[best]};
}

static const char *label_of(struct hl_symbols *symbols, unsigned vector_bits)
{
    if (!vector_bits)
        return "scalar";
    if (vector_bits == HL_SCALABLE_BITS)
        return "scalable SVE vectors";
    return hl_intern_format(&symbols->strings, "%u-bit %svectors", vector_bits,
                            hl_cpu_of(symbols->identity.machine)->vector_family);
}

void hl_label_loop(struct hl_symbols *symbols, struct hl_loop *loop,
                   const struct hl_loop_evidence *evidence)
{
    struct hl_strings seen = {};
    char text[128];
    struct hl_buffer list = HL_BUFFER(text);

    loop->arithmetic = main_arithmetic(symbols, evidence);
    loop->label = label_of(symbols, loop->arithmetic.vector_bits);
    HL_EACH(instruction, evidence->instructions)
        if (seen.texts.count < MOST_MNEMONICS &&
            (*instruction)->arithmetic.floating == loop->arithmetic.floating &&
            (*instruction)->arithmetic.vector_bits == loop->arithmetic.vector_bits)
            hl_intern(&seen, (*instruction)->mnemonic);
    HL_EACH(mnemonic, seen.texts)
        hl_buffer_print(&list, "%s%s", list.length ? ", " : "", *mnemonic);
    loop->mnemonics = hl_intern(&symbols->strings, text);
    hl_strings_free(&seen);
}

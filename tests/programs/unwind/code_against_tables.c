/* usage: code_against_tables LIBRARY SYMBOL STRIDE
 * A compiler's unwind tables judge the reading of machine code. Every function of the library that
 * has SYMBOL must decode to exactly its length, and at every STRIDEth instruction the rule that
 * comes from following the code must not contradict the table's. */
#include "runtime/unwind/cfi.h"
#include "runtime/unwind/code.h"
#include "runtime/unwind/modules.h"
#include "runtime/unwind/trace.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static struct hl_mapping mapping;
static struct hl_window code;
static long stride, functions, misread, instructions, tried, traced, contradicted;

/* Values on different bases may both be right. */
static bool contradicts(struct hl_value a, struct hl_value b)
{
    return a.base == b.base && hl_value_is_known(a) && a.loads == b.loads && !hl_value_equals(a, b);
}

static void compare_rules(uintptr_t pc, bool is_calling)
{
    struct hl_fde_windows windows;
    struct hl_fde fde;
    struct hl_row row;
    struct hl_rule rule;

    hl_fde_windows_open(&windows, HL_STEADY);
    if (!hl_mapping_fde(&mapping, pc - is_calling, &windows, &fde) ||
        !hl_cfi_row(&fde, pc - is_calling, &row) || row.is_root || fde.is_signal_frame)
        return;
    tried++;
    if (!hl_trace_to_return(&code, pc, is_calling, &rule))
        return;
    traced++;
    if (contradicts(rule.caller[HL_SP], row.rule.caller[HL_SP]) ||
        contradicts(rule.caller[HL_PC], row.rule.caller[HL_PC])) {
        contradicted++;
        fprintf(stderr, "%#lx: the table has %d, the code %d\n", pc - mapping.bias,
                row.rule.caller[HL_SP].offset, rule.caller[HL_SP].offset);
    }
}

static void check_function(struct hl_function function)
{
    struct hl_instruction instruction = {.size = 1, .flow = HL_FLOW_NEXT};
    uintptr_t pc = function.start;
    bool is_padding = false;

    for (; pc < function.end && instruction.size; pc += instruction.size) {
        enum hl_flow previous = instruction.flow;
        instruction = hl_code_decode(&code, pc);
        /* What follows a jump may never run, and is not known to be code until it does something.
         */
        is_padding = previous == HL_FLOW_JUMP || previous >= HL_FLOW_LEAVE ||
                     (is_padding && previous == HL_FLOW_NEXT);
        if (instructions++ % stride == 0 && !is_padding)
            compare_rules(pc, previous == HL_FLOW_CALL);
    }
    functions++;
    if (pc != function.end) {
        misread++;
        fprintf(stderr, "%#lx: decoding ends at %#lx\n", function.start - mapping.bias,
                pc - mapping.bias);
    }
}

int main(int argc, char **argv)
{
    hl_unwind_start();
    void *library = argc == 4 ? dlopen(argv[1], RTLD_LAZY) : NULL;
    if (!library || !hl_mapping_at((uintptr_t)dlsym(library, argv[2]), HL_STEADY, &mapping))
        return 2;
    stride = strtol(argv[3], NULL, 10);

    const int32_t (*table)[2] = (const void *)(mapping.index.header + mapping.index.table_offset);
    for (uint32_t i = 0; i < mapping.index.count; i++) {
        struct hl_function function;
        if (hl_function_at(mapping.index.header + table[i][0], &function))
            check_function(function);
    }
    printf("entries %u found %ld misread %ld tried %ld traced %ld contradicted %ld\n",
           mapping.index.count, functions, misread, tried, traced, contradicted);
    return 0;
}

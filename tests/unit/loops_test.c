/* Loops in flow graphs, and the kinds of instructions. */
#include "base/vector.h"
#include "symbols/loops.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* CODE has two letters for each instruction: "--" goes on, "b3" may branch to number 3, "j3" jumps
 * there, "t-" jumps by a table and "r-" returns. LOOPS has the head of each one's innermost loop.
 */
static void assert_loops(const char *code, const char *loops)
{
    struct hl_flow_node nodes[10];
    char found[HL_COUNT_OF(nodes) + 1] = "";
    size_t count = (strlen(code) + 1) / 3;

    for (size_t i = 0; i < count; i++) {
        char kind = code[3 * i], target = code[3 * i + 1];
        nodes[i] = (struct hl_flow_node){.flow = kind == 'b'   ? HL_FLOW_BRANCH
                                                 : kind == 'r' ? HL_FLOW_END
                                                 : kind == '-' ? HL_FLOW_NEXT
                                                               : HL_FLOW_JUMP,
                                         .target = target == '-' ? HL_NONE : (hl_id)(target - '0'),
                                         .by_table = kind == 't'};
    }
    hl_find_loops(nodes, count);
    for (size_t i = 0; i < count; i++)
        found[i] = nodes[i].is_head           ? '0' + i
                   : nodes[i].head == HL_NONE ? '.'
                                              : '0' + nodes[i].head;
    assert_string_equal(found, loops);
}

static void loops_are_cycles(void **)
{
    assert_loops("-- -- b1 r-", ".11.");
    assert_loops("j0", "0");
    assert_loops("-- -- -- b2 b1 r-", ".1221.");
    assert_loops("j2 -- b1 r-", ".22.");     /* entered at its test */
    assert_loops("b4 -- b0 r- j1", "000.0"); /* with a rare block after the return */
    assert_loops("b2 -- -- b1 r-", ".111."); /* with two entries */
    assert_loops("-- t- j0 r- j0", "000.0"); /* an interpreter */
}

static void other_jumps_back_are_not(void **)
{
    assert_loops("b3 -- r- -- j1", ".....");
    assert_loops("t- t- j1 r- j3", ".....");
}

static void instructions_have_a_kind(void **)
{
    static const struct {
        const struct hl_cpu *cpu;
        const char *mnemonic, *operands;
        bool floating;
        unsigned bits;
    } cases[] = {
        {&hl_x86_64, "addsd", "%xmm1,%xmm0", true, 0},
        {&hl_x86_64, "vfmadd231ps", "(%rax),%ymm1,%ymm0", true, 256},
        {&hl_x86_64, "vsqrtpd", "%zmm1,%zmm0{%k1}", true, 512},
        {&hl_x86_64, "fmulp", "%st,%st(1)", true, 0},
        {&hl_x86_64, "paddd", "%xmm1,%xmm0", false, 128},
        {&hl_x86_64, "pxor", "%xmm0,%xmm0", false, 0},
        {&hl_x86_64, "movapd", "%xmm1,%xmm0", false, 0},
        {&hl_x86_64, "vmovdqu", "%ymm0,(%rdi)", false, 256},
        {&hl_x86_64, "add", "$0x1,%rax", false, 0},
        {&hl_aarch64, "fmadd", "d0, d1, d2, d3", true, 0},
        {&hl_aarch64, "fmul", "s0, s1, v2.s[1]", true, 0},
        {&hl_aarch64, "fmla", "v0.2d, v1.2d, v2.2d", true, 128},
        {&hl_aarch64, "fadd", "v0.2s, v1.2s, v2.2s", true, 64},
        {&hl_aarch64, "fmla", "z0.d, p0/m, z1.d, z2.d", true, HL_SCALABLE_BITS},
        {&hl_aarch64, "fmov", "d0, d1", false, 0},
        {&hl_aarch64, "csel", "x0, x1, xzr, eq", false, 0},
    };

    for (size_t i = 0; i < HL_COUNT_OF(cases); i++) {
        struct hl_arithmetic found = cases[i].cpu->arithmetic(cases[i].mnemonic, cases[i].operands);
        if (found.floating != cases[i].floating || found.vector_bits != cases[i].bits)
            fail_msg("%s %s", cases[i].mnemonic, cases[i].operands);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_are_cycles),
        cmocka_unit_test(other_jumps_back_are_not),
        cmocka_unit_test(instructions_have_a_kind),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* Steps over hand-written stacks with hand-written rules. */
#include "runtime/unwind/walk.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

enum { OTHER = HL_FAULT + 2 };

static struct hl_walk walk;
static uintptr_t words[16];
static uintptr_t *const registers = walk.frame.registers;

static struct hl_value plus(unsigned reg, int offset)
{
    return hl_value_add(hl_value_of(reg), offset);
}

static struct hl_value at(unsigned reg, int offset)
{
    return hl_value_load(plus(reg, offset));
}

static enum hl_step step(struct hl_value sp, struct hl_value pc, struct hl_value fp)
{
    walk.site = (struct hl_site){.sp = sp, .pc = pc, .fp = fp};
    return hl_walk_step(&walk);
}

static int begin(void **)
{
    memset(&walk, 0, sizeof walk);
    hl_walk_begin(&walk, HL_MAY_VANISH);
    walk.frame =
        (struct hl_frame){.registers = {[HL_SP] = (uintptr_t)words}, .has_all_registers = true};
    for (unsigned i = 0; i < 16; i++)
        words[i] = 0x1000 + i;
    return 0;
}

static void restores_registers_frame_by_frame(void **)
{
    words[1] = (uintptr_t)&words[6];
    assert_int_equal(step(plus(HL_SP, 24), at(HL_SP, 16), at(HL_SP, 8)), HL_STEP_TAKEN);
    assert_int_equal(registers[HL_SP], &words[3]);
    assert_int_equal(registers[HL_PC], 0x1002);
    assert_int_equal(registers[HL_FP], &words[6]);

    assert_int_equal(step(plus(HL_FP, 16), at(HL_FP, 8), at(HL_FP, 0)), HL_STEP_TAKEN);
    assert_int_equal(registers[HL_SP], &words[8]);
    assert_int_equal(registers[HL_PC], 0x1007);
    assert_int_equal(registers[HL_FP], 0x1006);
}

static void follows_a_saved_stack_pointer(void **)
{
    struct hl_value sp = at(HL_SP, 8);

    words[1] = (uintptr_t)&words[12];
    assert_int_equal(step(sp, hl_value_load(hl_value_add(sp, -8)), plus(HL_FP, 0)), HL_STEP_TAKEN);
    assert_int_equal(registers[HL_SP], &words[12]);
    assert_int_equal(registers[HL_PC], 0x100b);
}

static void asks_for_other_registers_past_the_first_frame(void **)
{
    registers[OTHER] = (uintptr_t)&words[2];
    assert_int_equal(step(plus(OTHER, 8), at(OTHER, 0), plus(HL_FP, 0)), HL_STEP_TAKEN);
    assert_int_equal(registers[HL_PC], 0x1002);
    assert_int_equal(step(plus(OTHER, 32), at(OTHER, 24), plus(HL_FP, 0)),
                     HL_STEP_NEEDS_ALL_REGISTERS);
}

static void says_why_it_cannot_go_on(void **)
{
    assert_int_equal(step(HL_UNKNOWN_VALUE, at(HL_SP, 0), plus(HL_FP, 0)), HL_STACK_NO_RULE);
    assert_int_equal(step(plus(HL_FP, 16), at(HL_FP, 8), at(HL_FP, 0)), HL_STACK_BAD_READ);
    registers[HL_FP] = 8;
    assert_int_equal(step(plus(HL_FP, 16), at(HL_FP, 8), at(HL_FP, 0)), HL_STACK_BAD_READ);
    assert_int_equal(step(plus(HL_SP, -8), at(HL_SP, 0), plus(HL_FP, 0)), HL_STACK_STUCK);
    walk.frame.is_calling = true;
    assert_int_equal(step(plus(HL_SP, 0), at(HL_SP, 0), plus(HL_FP, 0)), HL_STACK_STUCK);
}

static void reads_up_to_the_edge_of_memory(void **)
{
    size_t size = sysconf(_SC_PAGESIZE);
    char *page = mmap(nullptr, 2 * size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), copy[8];
    uintptr_t edge = (uintptr_t)page + size;
    struct hl_window window;

    assert_int_equal(mprotect(page + size, size, PROT_NONE), 0);
    assert_true(hl_read_checked(copy, edge - 8, 8));
    assert_false(hl_read_checked(copy, edge - 7, 8));
    for (enum hl_steadiness steadiness = HL_MAY_VANISH; steadiness <= HL_STEADY; steadiness++) {
        hl_window_open(&window, steadiness);
        assert_non_null(hl_window_at(&window, edge - 8, 8));
        assert_null(hl_window_at(&window, edge - 7, 8));
        assert_null(hl_window_at(&window, 0, 8));
        assert_null(hl_window_at(&window, UINTPTR_MAX - 3, 8));
    }
}

/* Nothing on these stacks is a return address, though much points into code. */
static void invents_no_caller_from_random_words(void **)
{
    static struct hl_stack stack;
    static uintptr_t garbage[512];
    const uintptr_t targets[] = {
        (uintptr_t)qsort, (uintptr_t)begin, (uintptr_t)garbage, (uintptr_t)-1, 0, 64};

    srandom(4);
    for (int round = 0; round < 200; round++) {
        for (size_t i = 0; i < 512; i++)
            garbage[i] = targets[random() % 6];
        hl_unwind_blocked((uintptr_t)says_why_it_cannot_go_on + round, (uintptr_t)garbage, &stack);
        assert_int_equal(stack.depth, 1);
        assert_int_not_equal(stack.end, HL_STACK_WHOLE);
    }
}

static void keeps_the_newest_sites(void **)
{
    enum { COUNT = 100000, FIRST = 0x10000 };
    struct hl_site site;
    uintptr_t start;

    for (uintptr_t pc = FIRST; pc < FIRST + COUNT; pc++)
        hl_cache_add(pc, pc, &(struct hl_site){.place = pc, .size = 1, .flags = HL_SITE_CALLING});
    assert_null(hl_cache_find(FIRST, true, &start, &site));
    for (uintptr_t pc = FIRST + COUNT - 1000; pc < FIRST + COUNT; pc++) {
        assert_null(hl_cache_find(pc, false, &start, &site));
        assert_non_null(hl_cache_find(pc, true, &start, &site));
        assert_int_equal(site.place, pc);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(restores_registers_frame_by_frame, begin),
        cmocka_unit_test_setup(follows_a_saved_stack_pointer, begin),
        cmocka_unit_test_setup(asks_for_other_registers_past_the_first_frame, begin),
        cmocka_unit_test_setup(says_why_it_cannot_go_on, begin),
        cmocka_unit_test(reads_up_to_the_edge_of_memory),
        cmocka_unit_test(invents_no_caller_from_random_words),
        cmocka_unit_test(keeps_the_newest_sites),
    };

    hl_unwind_start();
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

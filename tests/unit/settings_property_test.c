/* Values pieced together at random, from a fixed seed. */
#include "base/vector.h"
#include "settings/parse.h"
#include "tests/unit/settings_properties.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static void any_value_is_taken_or_refused_cleanly(void **)
{
    static const char *const pieces[] = {
        "0",        "1",    "7",     "0x",    "4294967296", "18446744073709551615",
        "-",        "+",    ",",     " ",     "\t",         ".",
        ":",        "=",    "/",     "%",     "%d",         "%04d",
        "%p",       "%h",   "%%",    "%s",    "%n",         ".txt",
        ".hotline", "ALL",  "none",  "k",     "ms",         "h",
        "USR1",     "PROF", "RTMIN", "RTMAX", "cycles",     "\xff"};

    srandom(1);
    for (int round = 0; round < 20000; round++) {
        char value[200] = "", *end = value;
        for (long count = random() % 7; count > 0; count--)
            end += sprintf(end, "%s", pieces[random() % HL_COUNT_OF(pieces)]);
        const char *broken = broken_settings_property(value);
        if (broken)
            fail_msg("with '%s' it is not true that %s", value, broken);
    }
}

static void a_rank_list_holds_just_its_ranks(void **)
{
    static const char *const commas[] = {",", ", ", " ,", " "}, *const dashes[] = {"-", " - "};

    srandom(2);
    for (int round = 0; round < 2000; round++) {
        char list[200], *end = list;
        uint64_t members = 0;
        for (long count = 1 + random() % 6; count > 0; count--) {
            long first = random() % 56, more = random() % 2 * (random() % 8);
            members |= ((UINT64_C(2) << more) - 1) << first;
            end += sprintf(end, "%s%ld", end > list ? commas[random() % 4] : "", first);
            if (more)
                end += sprintf(end, "%s%ld", dashes[random() % 2], first + more);
        }
        assert_null(hl_check_ranks(list));
        for (uint32_t rank = 0; rank < 64; rank++)
            assert_int_equal(hl_ranks_contain(list, rank), members >> rank & 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_value_is_taken_or_refused_cleanly),
        cmocka_unit_test(a_rank_list_holds_just_its_ranks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* The payload of symbols: a format that must stay readable, and that anything may pose as. */
#include "base/vector.h"
#include "payload_properties.h"

#include <elf.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* Written by hand from docs/symbols.md. */
static const char version1[] = "build-id ab\0\4"
                               "\1"                /* one location: */
                               "\50\40\11\4\1\0\0" /* at 20 in 16..25; floating-point */
                               "\1"                /* one frame, */
                               "\1\1f(int)\0\2f\0\3_Z1fi\0\4/none/f.c\0\1\1" /* of a new function */
                               "\4\3"                                        /* on line 3 */
                               "\1\20\11"                             /* one body, with a loop */
                               "\xff\xc9\x90\x90\xd8\xc1\x75\xf8\xc3" /* dec, nop, nop, fadd, jne */
                               "\1\0\4\6\0"                           /* one row, no label */
                               "\1\4\5\7\0\1\6x += y;";               /* one source line */

static const struct hl_module_identity module = {
    .path = "/none/app", .machine = EM_X86_64, .build_id = {0xab}, .build_id_size = 1};

static void assert_is_version1(struct hl_resolver *resolver)
{
    struct hl_symbols *symbols = hl_resolver_module(resolver, &module);

    hl_symbols_want(symbols, 20, 1);
    hl_resolver_run(resolver);
    const struct hl_location *location = hl_symbols_locate(symbols, 20);
    assert_int_equal(hl_symbols_state(symbols), HL_SYMBOLS_LINES);
    assert_int_equal(location->function_start, 16);
    assert_true(location->arithmetic.floating);
    assert_string_equal(location->frames->function->name, "f(int)");
    assert_string_equal(location->frames->function->linkage_name, "_Z1fi");
    assert_string_equal(
        hl_symbols_source_line(symbols, location->frames->file, location->frames->line), "x += y;");
    assert_int_equal(hl_symbols_source_state(symbols, "/none/f.c"), HL_SOURCE_SAVED);
    assert_string_equal(hl_symbols_loop(symbols, 20)->mnemonics, "fadd");
    assert_false(hl_symbols_locate(symbols, 21)->frames->function->named);
}

static void pass_on(const void *bytes, size_t size, void *resolver)
{
    struct hl_error error;

    for (size_t shorter = 0; shorter < size; shorter++)
        assert_false(hl_resolver_add_payload(resolver, bytes, shorter, &error));
    assert_true(hl_resolver_add_payload(resolver, bytes, size, &error));
}

static void version1_is_read_and_written(void **)
{
    struct hl_resolver *first = hl_resolver_new(nullptr), *second = hl_resolver_new(nullptr);

    assert_true(add_payload_content(first, version1, sizeof version1));
    assert_is_version1(first);
    hl_resolver_encode(first, pass_on, second);
    assert_is_version1(second);
    hl_resolver_free(first);
    hl_resolver_free(second);
}

static void a_newer_version_is_named(void **)
{
    struct hl_resolver *resolver = hl_resolver_new(nullptr);
    struct hl_error error;

    assert_false(hl_resolver_add_payload(resolver, "\2", 1, &error));
    assert_non_null(strstr(error.text, "newer"));
    hl_resolver_free(resolver);
}

static void damaged_content_breaks_nothing(void **)
{
    unsigned seed = 1;

    for (int round = 0; round < 5000; round++) {
        char content[sizeof version1];
        memcpy(content, version1, sizeof content);
        for (int changes = 1 + rand_r(&seed) % 3; changes > 0; changes--)
            content[rand_r(&seed) % sizeof content] = rand_r(&seed) >> rand_r(&seed) % 31;
        const char *broken = broken_payload_property(content, sizeof content - round % 2);
        if (broken)
            fail_msg("in round %d it is not true that %s", round, broken);
    }
}

static void generated_code_is_named_by_its_perf_map(void **)
{
    static const char map[] =
        "1000 20 old\nnonsense\n0x1000 0x10 new name\r\n2000 10\n3000 10 last";
    static const struct {
        uint64_t address;
        const char *name;
    } cases[] = {{0x1008, "new name"},
                 {0x1018, "old"},
                 {0x1020, "jit+?"},
                 {0x2000, "jit+?"},
                 {0x300f, "last"}};
    struct hl_resolver *resolver = hl_resolver_new(nullptr);
    struct hl_symbols *symbols =
        hl_resolver_module(resolver, &(struct hl_module_identity){.kind = HL_MODULE_IS_GENERATED,
                                                                  .path = "jit",
                                                                  .image = map,
                                                                  .image_size = strlen(map)});

    for (size_t i = 0; i < HL_COUNT_OF(cases); i++)
        hl_symbols_want(symbols, cases[i].address, 1);
    hl_resolver_run(resolver);
    for (size_t i = 0; i < HL_COUNT_OF(cases); i++)
        assert_string_equal(hl_symbols_locate(symbols, cases[i].address)->frames->function->name,
                            cases[i].name);
    hl_resolver_free(resolver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version1_is_read_and_written),
        cmocka_unit_test(a_newer_version_is_named),
        cmocka_unit_test(damaged_content_breaks_nothing),
        cmocka_unit_test(generated_code_is_named_by_its_perf_map),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

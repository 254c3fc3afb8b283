/* libbfd must understand the excerpts that it is shown. Elsewhere libdw would cover for it. */
#include "scratch.h"
#include "symbols/libbfd.h"
#include "symbols/scopes.h"
#include "symbols/sequences.h"

#include <libiberty/libiberty.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { START = 0x10000 };

/* The first instruction of `outer`, at START, is from line 3, inlined at line 8. */
static const char program[] = "volatile int sink;\n"
                              "static inline void inner(void) {\n"
                              "    sink = 1;\n"
                              "}\n"
                              "void other(void) { sink = 2; }\n"
                              "\n"
                              "__attribute__((section(\".first\"))) void outer(void) {\n"
                              "    inner();\n"
                              "    sink = 3;\n"
                              "}\n";

static struct hl_symbols *build(struct hl_resolver *resolver, const char *flags)
{
    char *command = xasprintf("gcc -O2 -fcf-protection=none %s -x c - -nostdlib -static -o app "
                              "-Wl,--build-id=0x01020304,-e,outer,--section-start=.first=%#x",
                              flags, START);
    FILE *compiler = popen(command, "w");

    fputs(program, compiler);
    assert_int_equal(pclose(compiler), 0);
    free(command);
    struct hl_symbols *symbols = hl_resolver_module(
        resolver,
        &(struct hl_module_identity){.path = "app", .build_id = {1, 2, 3, 4}, .build_id_size = 4});
    symbols->binary = hl_binary_open(&symbols->identity, &resolver->options);
    return symbols;
}

static void assert_libbfd_answers(const char *flags)
{
    struct hl_resolver *resolver = hl_resolver_new(nullptr);
    struct hl_symbols *symbols = build(resolver, flags);
    struct hl_entry *entry = hl_store_entry(symbols, START);
    struct hl_dwarf *dwarf = hl_dwarf_of(symbols);
    struct hl_units units = hl_dwarf_units(dwarf, (struct hl_entries){&entry, 1, 1});
    struct hl_excerpt excerpt = {};
    struct hl_chain chain;

    assert_int_equal(units.count, 1);
    hl_drop_other_sequences(dwarf, units.at);
    struct hl_scopes *scopes = hl_scopes_find(dwarf, units.at);
    hl_dies functions = hl_scopes_functions(scopes);
    hl_excerpt_add(&excerpt, dwarf, units.at, functions);
    assert_true(excerpt.info.count < units.at->size);

    struct bfd *file = hl_bfd_open(dwarf, &excerpt);
    hl_bfd_lines(file, START, &chain);
    assert_int_equal(chain.depth, 2);
    assert_int_equal(chain.frames[0].line, 3);
    assert_int_equal(chain.frames[1].line, 8);

    hl_bfd_close(file);
    hl_excerpt_free(&excerpt);
    free(functions.at);
    hl_scopes_free(scopes);
    hl_units_free(units);
    hl_resolver_free(resolver);
}

static void libbfd_finds_inlined_lines_in_an_excerpt(void **)
{
    assert_libbfd_answers("-gdwarf-4");
    assert_libbfd_answers("-gdwarf-5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(libbfd_finds_inlined_lines_in_an_excerpt)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

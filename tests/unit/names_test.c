/* Names of functions and of files, as people know them. */
#include "symbols/names.h"
#include "symbols/paths.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void symbols_are_demangled(void **)
{
    static const char *const cases[][3] = {
        {"relax", "relax", "relax"},
        {"relax.constprop.0.cold", "relax", "relax"},
        {"memcpy@@GLIBC_2.14", "memcpy", "memcpy"},
        {"_ZNK2ns4GridIdE5relaxEi", "ns::Grid<double>::relax(int) const", "ns::Grid::relax"},
        {"_Z5solvei._omp_fn.2", "solve(int)", "solve"},
        {"_Z3maxIiET_S0_S0_", "max<int>(int, int)", "max"},
        {"_ZltIiEbR1AIT_ES3_", "operator< <int>(A<int>&, A<int>&)", "operator<"},
        {"_ZN1AlsEi", "A::operator<<(int)", "A::operator<<"},
        {"_ZNSt7__cxx114listIiE4sortEv", "std::__cxx11::list<int>::sort()", "std::list::sort"},
        {"_Z4nameB5cxx11v", "name[abi:cxx11]()", "name"},
        {"_ZN12_GLOBAL__N_14workEv", "(anonymous namespace)::work()", "work"},
        {"_ZZ4workvENKUliE_clEi", "work()::{lambda(int)#1}::operator()(int) const",
         "work::{lambda#1}::operator()"},
        {"_ZN4demo4spin17h0123456789abcdefE", "demo::spin", "demo::spin"},
        {"_Znot_mangled", "_Znot_mangled", "_Znot_mangled"},
        {"__kernels_MOD_residual._omp_fn.0", "kernels::residual", "residual"},
        {"_QMkernelsPresidual", "kernels::residual", "residual"},
        {"kernels_mp_residual_", "kernels::residual", "residual"},
        {"MAIN__", "MAIN", "MAIN"},
        {"dgemm_", "dgemm_", "dgemm_"},
        {"__x_MOD_", "__x_MOD_", "__x_MOD_"},
    };
    struct hl_strings strings = {};

    for (size_t i = 0; i < HL_COUNT_OF(cases); i++) {
        struct hl_function function = hl_name_function(&strings, cases[i][0], nullptr);
        assert_string_equal(function.name, cases[i][1]);
        assert_string_equal(function.short_name, cases[i][2]);
    }
    assert_string_equal(hl_name_function(&strings, "dgemm_", "dgemm").name, "dgemm");
    hl_strings_free(&strings);
}

static void a_file_has_one_spelling(void **)
{
    static const char *const cases[][3] = {
        {"/none/build", "../src/./a.c", "/none/src/a.c"},
        {"/none/build", "/none//b.c", "/none/b.c"},
        {"./malloc", "../sysdeps/c.h", "sysdeps/c.h"},
        {"", "../../d.c", "../../d.c"},
        {"/none", "../e.c", "/e.c"},
        {"/proc/self", "../f.c", "/proc/self/../f.c"}, /* a link's parent is elsewhere */
    };
    struct hl_strings strings = {};

    for (size_t i = 0; i < HL_COUNT_OF(cases); i++)
        assert_string_equal(hl_join_path(&strings, cases[i][0], cases[i][1]), cases[i][2]);
    hl_strings_free(&strings);
}

static void a_map_replaces_whole_folders(void **)
{
    const struct hl_symbol_options options = {
        .path_maps = (const char *[]){"/a/b=/new", "/a/bc/=x"}, .path_map_count = 2};
    struct hl_strings candidates = {};

    hl_add_mapped_paths(&candidates, &options, "/a/bc/d.c");
    assert_int_equal(candidates.texts.count, 2);
    assert_string_equal(candidates.texts.at[0], "x/d.c");
    assert_string_equal(candidates.texts.at[1], "/a/bc/d.c");
    hl_strings_free(&candidates);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_are_demangled),
        cmocka_unit_test(a_file_has_one_spelling),
        cmocka_unit_test(a_map_replaces_whole_folders),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

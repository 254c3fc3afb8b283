/* Text on its way to a terminal, a spreadsheet or a JSON parser. */
#include "base/figures.h"
#include "capture.h"
#include "views/grid.h"
#include "views/records.h"

static struct hl_terminal terminal(struct capture *capture, int width)
{
    return (struct hl_terminal){.stream = capture_start(capture), .width = width};
}

static void control_characters_stay_text(void **)
{
    struct capture capture;
    struct hl_terminal out = terminal(&capture, 80);

    hl_print(&out, HL_PLAIN, "%s\n",
             "a\033[2Jb\nc\rd\xc2\x9b"
             "e\xff"
             "f\xe2\x80\xae"
             "g\xc3\xa9");
    assert_captured(&capture, "a?[2Jb?c?d?e?f?g\xc3\xa9\n");
}

static void fitting_counts_columns_not_bytes(void **)
{
    struct capture capture;
    struct hl_terminal out = terminal(&capture, 80);

    assert_int_equal(hl_text_width("é漢字"), 5);
    hl_print_fitted(&out, HL_PLAIN, "é", 3, HL_FIT_RIGHT);
    hl_print_fitted(&out, HL_PLAIN, "漢字漢字漢字", 8, HL_FIT_LEFT);
    hl_print_fitted(&out, HL_PLAIN, "漢字漢字漢字", 8, HL_FIT_PATH);
    hl_print_fitted(&out, HL_PLAIN, "namespace::function", 12, HL_FIT_NAME);
    assert_int_equal(out.column, 31);
    assert_captured(&capture, "  é漢字... ...漢字 nam...nction");
}

static void lines_are_cut_and_paragraphs_wrapped(void **)
{
    struct capture capture;
    struct hl_terminal out = terminal(&capture, 12);

    hl_print(&out, HL_PLAIN, "one two three four\n");
    hl_print(&out, HL_PLAIN, "> ");
    hl_print_wrapped(&out, HL_PLAIN, "one two three unbreakable-word 100%% sure, in 12 ms 7");
    assert_captured(
        &capture,
        "one two t...\n> one two\n  three\n  unbreakable-word\n  100% sure,\n  in 12 ms 7\n");
}

static void print_grid(struct capture *capture, int width)
{
    struct hl_terminal out = terminal(capture, width);
    struct hl_grid grid = {};

    hl_grid_column(&grid, HL_FIT_RIGHT, "time");
    hl_grid_column(&grid, HL_FIT_LEFT, "unused");
    hl_grid_column(&grid, HL_FIT_NAME, "name");
    hl_grid_optional_column(&grid, HL_FIT_LEFT, "module");
    hl_grid_text(&grid, HL_PLAIN, "12.50 s");
    hl_grid_text(&grid, HL_PLAIN, nullptr);
    hl_grid_text(&grid, HL_PLAIN, "Solver::relax");
    hl_grid_text(&grid, HL_PLAIN, "libsolver.so");
    hl_grid_print(&grid, &out);
}

static void a_grid_drops_columns_and_then_narrows_names(void **)
{
    struct capture capture;

    print_grid(&capture, 80);
    assert_captured(&capture,
                    "     time  name           module\n  12.50 s  Solver::relax  libsolver.so\n");
    print_grid(&capture, 30);
    assert_captured(&capture, "     time  name\n  12.50 s  Solver::relax\n");
    print_grid(&capture, 21);
    assert_captured(&capture, "     time  name\n  12.50 s  So...relax\n");
}

static const char *const hostile_names[] = {
    "=cmd|calc", " +1", "-x", "@SUM(A1)", "f(a, \"b\")", "a\nb\t\033", "\xff\xed\xa0\x80"};

static json_t *hostile_record(size_t row, const void *)
{
    json_t *record = json_object();

    hl_json_string(record, "name", row == HL_HEADER_ROW ? nullptr : hostile_names[row]);
    hl_json_set(record, "change", hl_json_number(row ? 0 / 0.0 : -0.5));
    return record;
}

static void csv_cells_are_never_formulas(void **)
{
    struct capture capture;

    hl_print_records(capture_start(&capture), HL_AS_CSV, json_object(), 6, hostile_record, nullptr);
    assert_captured(
        &capture,
        "name,change\n'=cmd|calc,-0.5\n' +1,\n'-x,\n'@SUM(A1),\n\"f(a, \"\"b\"\")\",\na?b??,\n");
}

static void json_is_valid_whatever_the_bytes(void **)
{
    struct capture capture;

    hl_print_records(capture_start(&capture), HL_AS_JSON, json_pack("{si}", "ranks", 1), 7,
                     hostile_record, nullptr);
    char *text = capture_end(&capture);
    json_t *document = json_loads(text, 0, nullptr), *rows = json_object_get(document, "rows");
    assert_int_equal(json_array_size(rows), 7);
    assert_string_equal(json_string_value(json_object_get(json_array_get(rows, 5), "name")),
                        "a\nb\t\033");
    assert_string_equal(json_string_value(json_object_get(json_array_get(rows, 6), "name")),
                        "����");
    json_decref(document);
    free(text);
}

static void figures_read_well(void **)
{
    assert_string_equal(hl_show_seconds(3.3).text, "3.30 s");
    assert_string_equal(hl_show_seconds(0.0125).text, "12.5 ms");
    assert_string_equal(hl_show_seconds(-1204).text, "-1,204 s");
    assert_string_equal(hl_show_seconds_beside(0.004, 5).text, "<0.01 s");
    assert_string_equal(hl_show_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(hl_show_bytes(1536).text, "1.5 KB");
    assert_string_equal(hl_show_share(0.0001).text, "<0.1%");
    assert_string_equal(hl_show_counted(2, "process").text, "2 processes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_characters_stay_text),
        cmocka_unit_test(fitting_counts_columns_not_bytes),
        cmocka_unit_test(lines_are_cut_and_paragraphs_wrapped),
        cmocka_unit_test(a_grid_drops_columns_and_then_narrows_names),
        cmocka_unit_test(csv_cells_are_never_formulas),
        cmocka_unit_test(json_is_valid_whatever_the_bytes),
        cmocka_unit_test(figures_read_well),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

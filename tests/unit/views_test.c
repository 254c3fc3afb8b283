/* What the views say of runs that are hard to make here: many ranks, counters and losses. */
#include "capture.h"
#include "sketch.h"
#include "views/report.h"
#include "views/summary.h"

static size_t count_lines(const char *text)
{
    size_t count = 0;

    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static struct hl_model *job_with_a_slow_rank(uint32_t ranks)
{
    struct sketch sketch = {};

    for (uint32_t rank = 0; rank < ranks; rank++) {
        sketch_process(&sketch, (struct hl_process_record){.rank = rank,
                                                           .rank_count = ranks,
                                                           .ending = HL_ENDING_EXIT,
                                                           .user_ns = 1000 * SKETCH_PERIOD_NS});
        sketch_sample(&sketch, "main;solve", rank == 417 ? 990 : 500);
        sketch_sample(&sketch, "main;libmpi.so.40!PMPI_Barrier", rank == 417 ? 10 : 500);
    }
    return sketch_load(&sketch, nullptr);
}

static void a_thousand_ranks_fit_a_screen(void **)
{
    struct hl_model *model = job_with_a_slow_rank(1000);
    struct hl_report_options options = {.table.by = HL_BY_RANK, .limit = HL_USUAL_LIMIT};
    struct capture capture;

    hl_print_report(capture_start(&capture), model, &options);
    assert_contains(capture_end(&capture), "2.00 s  2.00 s  2.00 s  2.00 s  3.96 s   417");
    assert_contains(capture.text, "1 outlier in work");
    assert_in_range(count_lines(capture.text), 1, 24);
    free(capture.text);

    hl_print_summary(capture_start(&capture), model, false);
    assert_contains(capture_end(&capture), "min 2.00 s, mean 2.00 s, max 3.96 s (rank 417)");
    assert_in_range(count_lines(capture.text), 1, 30);
    free(capture.text);

    options.limit = 0;
    hl_print_report(capture_start(&capture), model, &options);
    assert_in_range(count_lines(capture_end(&capture)), 1000, 1010);
    free(capture.text);
    hl_model_free(model);
}

static void the_summary_tells_of_counters_and_losses(void **)
{
    struct sketch sketch = {};
    struct capture capture;

    sketch_process(&sketch, (struct hl_process_record){.ending = HL_ENDING_SIGNAL,
                                                       .status = 15,
                                                       .user_ns = HL_NS_PER_S,
                                                       .lost_hits = 7,
                                                       .cycles = 2000,
                                                       .instructions = 3000,
                                                       .slots = 8000,
                                                       .retiring_slots = 2000});
    sketch_sample(&sketch, "main;solve", 100);
    struct hl_model *model = sketch_load(&sketch, nullptr);
    hl_print_summary(capture_start(&capture), model, false);
    for (char *place = capture_end(&capture); (place = strstr(place, "\n  "));)
        memmove(place, place + 2, strlen(place + 2) + 1);
    assert_contains(capture.text, "2,000 cycles, 3,000 instructions, IPC 1.50, retiring 25.0%");
    assert_contains(capture.text, "7 samples could not be recorded");
    assert_contains(capture.text, "600 ms of CPU time has no samples");
    assert_contains(capture.text, model->problems.at[0].text);
    free(capture.text);
    hl_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_ranks_fit_a_screen),
        cmocka_unit_test(the_summary_tells_of_counters_and_losses),
    };
    unsetenv("COLUMNS");
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

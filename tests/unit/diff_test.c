/* Real changes are found, and noise is not taken for one. */
#include "analysis/diff.h"
#include "capture.h"
#include "sketch.h"

enum { FUNCTIONS = 40 };

/* The run's HITS fall on FUNCTIONS functions by Zipf's law; the first costs FACTOR times its due.
 */
static struct hl_model *draw_run(unsigned short seed[3], int hits, double factor)
{
    struct sketch sketch = {};
    double bounds[FUNCTIONS], sum = 0;
    uint64_t counts[FUNCTIONS] = {};

    for (int i = 0; i < FUNCTIONS; i++)
        bounds[i] = sum += i ? 1.0 / (i + 1) : factor;
    for (int hit = 0; hit < hits * sum / (sum - factor + 1); hit++) {
        double draw = erand48(seed) * sum;
        int function = 0;
        while (draw > bounds[function])
            function++;
        counts[function]++;
    }
    sketch_process(&sketch, (struct hl_process_record){});
    for (int i = 0; i < FUNCTIONS; i++) {
        char stack[32];
        snprintf(stack, sizeof stack, "main;f%d", i);
        if (counts[i])
            sketch_sample(&sketch, stack, counts[i]);
    }
    return sketch_load(&sketch, nullptr);
}

/* Returns the number of significant changes, and frees the models. */
static int count_changes(struct hl_model *before, struct hl_model *after, double variation)
{
    struct hl_diff diff;
    struct hl_error error;
    int count = 0;

    assert_true(
        hl_diff_of(before, after, (struct hl_diff_options){.variation = variation}, &diff, &error));
    HL_EACH(change, diff.changes)
        count += change->significant;
    hl_diff_free(&diff);
    hl_model_free(before);
    hl_model_free(after);
    return count;
}

/* At 1% a table, 200 tables have more than 7 false alarms one time in a thousand. */
static void sampling_alone_seldom_raises_an_alarm(void **)
{
    unsigned short seed[3] = {1, 2, 3};
    int alarms = 0;

    for (int table = 0; table < 200; table++) {
        struct hl_model *before = draw_run(seed, 500, 1);
        alarms += count_changes(before, draw_run(seed, 500, 1), 0) > 0;
    }
    assert_in_range(alarms, 0, 7);
}

static void a_function_that_doubles_is_found_alone(void **)
{
    unsigned short seed[3] = {1, 2, 3};
    struct hl_model *before = draw_run(seed, 1000, 1);

    assert_int_equal(count_changes(before, draw_run(seed, 1000, 2), 0.1), 1);
}

static void a_slower_machine_is_no_change_however_long_the_run(void **)
{
    unsigned short seed[3] = {1, 2, 3};
    struct hl_model *before = draw_run(seed, 200000, 1);

    assert_int_equal(count_changes(before, draw_run(seed, 216000, 1), 0.1), 0);
}

static struct hl_model *job_with(const char *const stacks[2], uint64_t first_hits,
                                 uint64_t second_hits)
{
    struct sketch sketch = {};

    sketch_process(&sketch, (struct hl_process_record){});
    sketch_sample(&sketch, stacks[0], first_hits);
    sketch_sample(&sketch, stacks[1], second_hits);
    return sketch_load(&sketch, nullptr);
}

static void waiting_varies_with_the_work_it_waits_for(void **)
{
    static const char *const stacks[] = {"main;solve", "main;libmpi.so.40!PMPI_Barrier"};

    assert_int_equal(count_changes(job_with(stacks, 10000, 100), job_with(stacks, 10000, 900), 0.1),
                     0);
    assert_int_equal(
        count_changes(job_with(stacks, 10000, 100), job_with(stacks, 10000, 2000), 0.1), 1);
}

static void namesakes_do_not_hide_each_other(void **)
{
    static const char *const stacks[] = {"main;helper@a.c:1", "main;libb.so!helper@b.c:1"};

    assert_int_equal(count_changes(job_with(stacks, 1000, 100), job_with(stacks, 100, 1000), 0.1),
                     2);
}

static void runs_of_different_events_are_refused(void **)
{
    unsigned short seed[3] = {1, 2, 3};
    struct hl_model *before = draw_run(seed, 10, 1), *after = draw_run(seed, 10, 1);
    struct hl_diff diff;
    struct hl_error error;

    after->event = "page-faults";
    assert_false(hl_diff_of(before, after, (struct hl_diff_options){}, &diff, &error));
    assert_contains(error.text, "page-faults");
    hl_model_free(before);
    hl_model_free(after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sampling_alone_seldom_raises_an_alarm),
        cmocka_unit_test(a_function_that_doubles_is_found_alone),
        cmocka_unit_test(a_slower_machine_is_no_change_however_long_the_run),
        cmocka_unit_test(waiting_varies_with_the_work_it_waits_for),
        cmocka_unit_test(namesakes_do_not_hide_each_other),
        cmocka_unit_test(runs_of_different_events_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* What becomes of a process's samples: their weights, the filters and the timeline. */
#include "base/text.h"
#include "tests/unit/model_properties.h"
#include "tests/unit/sketch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define MS HL_NS_PER_MS

static struct hl_model *load(struct sketch *sketch, struct hl_filters filters)
{
    struct hl_model *model = sketch_load(
        sketch, &(struct hl_load_options){HL_LOAD_NAMES | HL_LOAD_TIMELINE, filters, nullptr});

    assert_null(broken_model_property(model));
    return model;
}

/* With samples of 400 ms. */
static void assert_cpu_time(struct hl_process_record record, uint64_t cpu_ms, uint64_t sampled_ms,
                            uint64_t unsampled_ms)
{
    struct sketch sketch = {};

    sketch_process(&sketch, record);
    sketch_sample(&sketch, "main", 100);
    sketch_blocked(&sketch, "main;read", 50);
    struct hl_model *model = load(&sketch, (struct hl_filters){});
    assert_int_equal(model->processes.at->cpu_ns, cpu_ms * MS);
    assert_int_equal(model->weight, sampled_ms * MS);
    assert_int_equal(model->processes.at->unsampled_ns, unsampled_ms * MS);
    assert_int_equal(model->blocked_weight, 200 * MS);
    hl_model_free(model);
}

static void the_cpu_clock_is_the_measure(void **)
{
    struct hl_process_record record = {
        .ending = HL_ENDING_EXIT, .user_ns = 200 * MS, .system_ns = 100 * MS};

    assert_cpu_time(record, 300, 300, 0);
    record.ending = HL_ENDING_NONE;
    assert_cpu_time(record, 400, 400, 0);
    record.user_ns = 900 * MS;
    assert_cpu_time(record, 1000, 400, 600);
    record.paused_weight = 550 * MS;
    assert_cpu_time(record, 1000, 400, 50);
}

/* Each thread's hits are a different bit. Their records are interleaved and out of order. */
static uint64_t hits_of_threads(const char *filter)
{
    struct sketch sketch = {};

    sketch_sample(&sketch, "main", 1);
    hl_ref main_thread = sketch.thread;
    sketch_thread(&sketch, 3, "io, slow");
    sketch_sample(&sketch, "main", 8);
    sketch_thread(&sketch, 1, "worker 1");
    sketch_sample(&sketch, "main", 2);
    sketch_thread(&sketch, 2, "worker 2");
    sketch_sample(&sketch, "main", 4);
    sketch.thread = main_thread;
    sketch_sample(&sketch, "main;late", 16);

    struct hl_model *model = load(&sketch, (struct hl_filters){.thread = filter});
    uint64_t hits = model->hits;
    for (size_t i = 1; i < model->threads.count; i++)
        assert_true(model->threads.at[i - 1].number < model->threads.at[i].number);
    hl_model_free(model);
    return hits;
}

static void threads_are_chosen_by_number_or_name(void **)
{
    assert_int_equal(hits_of_threads(nullptr), 31);
    assert_int_equal(hits_of_threads("0"), 17);
    assert_int_equal(hits_of_threads("1-2"), 6);
    assert_int_equal(hits_of_threads("worker*"), 6);
    assert_int_equal(hits_of_threads("main, worker 2,3"), 29);
    assert_int_equal(hits_of_threads("io, slow"), 8);
}

static uint64_t hits_of_regions(const char *filter)
{
    struct sketch sketch = {};

    sketch_sample(&sketch, "main", 1);
    hl_ref step = sketch.region = hl_write_region(&sketch.writer, 0, "step");
    sketch_sample(&sketch, "main", 2);
    hl_ref solve = sketch.region = hl_write_region(&sketch.writer, step, "solve[0]");
    sketch_sample(&sketch, "main", 4);
    sketch.region = hl_write_region(&sketch.writer, solve, "halo");
    sketch_sample(&sketch, "main", 8);
    sketch.region = hl_write_region(&sketch.writer, 0, "halo");
    sketch_sample(&sketch, "main", 16);

    struct hl_model *model = load(&sketch, (struct hl_filters){.region = filter});
    uint64_t hits = model->hits;
    hl_model_free(model);
    return hits;
}

static void a_region_includes_those_inside_it(void **)
{
    assert_int_equal(hits_of_regions("step"), 14);
    assert_int_equal(hits_of_regions("solve[0]"), 12);
    assert_int_equal(hits_of_regions("halo"), 24);
    assert_int_equal(hits_of_regions("solve[0]/halo"), 8);
    assert_int_equal(hits_of_regions("so*,halo"), 28);
}

static void add_marks(struct sketch *sketch, enum hl_record_type type, const struct hl_mark *marks,
                      size_t count)
{
    struct hl_timeline_record timeline = {0, sketch->thread, type, HL_NS_PER_US};

    hl_write_record(&sketch->writer, HL_RECORD_TIMELINE, &timeline, sizeof timeline, marks,
                    count * sizeof *marks);
}

static struct hl_mark mark_at(uint64_t ms, hl_ref count, uint64_t cumulative_ms)
{
    return (struct hl_mark){count, (uint32_t)(cumulative_ms * 1000),
                            ms * 1000 << HL_MARK_CORE_BITS | 3};
}

/* Rank 1 starts a second after rank 0. It computes for 400 ms, is blocked for 1,000 and computes
 * for 400 more. One in ten of its samples has a mark. A region spans the sleep, and another visit
 * is under way for the last 100 ms. */
static struct hl_model *load_phases(const char *from, const char *to)
{
    struct sketch sketch = {};
    struct hl_mark marks[21] = {};

    sketch_process(&sketch, (struct hl_process_record){.ending = HL_ENDING_EXIT});
    sketch_process(&sketch, (struct hl_process_record){
                                .rank = 1,
                                .ending = HL_ENDING_EXIT,
                                .start_unix_ns = SKETCH_START_UNIX_NS + HL_NS_PER_S,
                                .elapsed_ns = 1800 * MS,
                            });
    hl_ref early = sketch_sample(&sketch, "early", 100), late = sketch_sample(&sketch, "late", 100);
    for (uint64_t i = 1; i <= 10; i++) {
        marks[2 * i] = mark_at(40 * i, early, 40 * i);
        marks[2 * i - 1] = mark_at(1400 + 40 * i, late, 400 + 40 * i);
    }
    add_marks(&sketch, HL_RECORD_COUNT, marks, HL_COUNT_OF(marks));
    marks[0] = mark_at(1400, sketch_blocked(&sketch, "sleep", 250), 1000);
    add_marks(&sketch, HL_RECORD_BLOCKED, marks, 1);

    hl_ref region = hl_write_region(&sketch.writer, 0, "io");
    hl_ref total = HL_WRITE(&sketch.writer, HL_RECORD_REGION_TOTAL, hl_region_total_record,
                            .thread = sketch.thread, .region = region, .entries = 2,
                            .elapsed_ns = 1000 * MS, .entered_at = 1700 * MS);
    HL_WRITE(&sketch.writer, HL_RECORD_SPAN, hl_span_record, .total = total, .entered_at = 400 * MS,
             .left_at = 1400 * MS);
    return load(&sketch, (struct hl_filters){.from = from, .to = to});
}

static void marks_and_spans_are_on_the_jobs_clock(void **)
{
    struct hl_model *model = load_phases(nullptr, nullptr);

    assert_int_equal(model->elapsed_ns, 2800 * MS);
    assert_int_equal(model->hits, 200);
    assert_int_equal(model->marks.count, 21);
    assert_int_equal(model->marks.at[0].since_at, 1000 * MS);
    assert_int_equal(model->marks.at[0].at, 1040 * MS);
    assert_true(model->marks.at[10].blocked);
    assert_int_equal(model->marks.at[11].since_at, 1400 * MS);
    assert_int_equal(model->marks.at[11].weight, 40 * MS);
    assert_int_equal(model->threads.at[0].core, HL_UNKNOWN_CORE);
    assert_int_equal(model->threads.at[1].core, 3);

    assert_int_equal(model->spans.count, 2);
    assert_int_equal(model->spans.at[0].entered_at, 1400 * MS);
    assert_int_equal(model->spans.at[1].left_at, 2800 * MS);
    assert_int_equal(model->region_totals.at->elapsed_ns, 1100 * MS);
    hl_model_free(model);
}

static void assert_window(const char *from, const char *to, uint64_t hits, uint64_t cpu_ms,
                          uint64_t blocked_ms, uint64_t region_ms)
{
    struct hl_model *model = load_phases(from, to);

    assert_int_equal(model->hits, hits);
    assert_int_equal(model->weight, cpu_ms * MS);
    assert_int_equal(model->problems.count, 0);
    assert_int_equal(model->blocked_weight, blocked_ms * MS);
    assert_int_equal(model->region_totals.count ? model->region_totals.at->elapsed_ns : 0,
                     region_ms * MS);
    hl_model_free(model);
}

static void a_window_has_its_share_of_the_time_and_a_hit_for_each_mark(void **)
{
    assert_window("0", nullptr, 20, 800, 1000, 1100);
    assert_window(nullptr, "0.9", 0, 0, 0, 0);
    assert_window(nullptr, "1.21", 6, 210, 0, 0);
    assert_window("1210ms", "1.9", 5, 190, 500, 500);
    assert_window("1.9", "2.3", 0, 0, 400, 400);
    assert_window("2.3", "1h", 10, 400, 100, 200);
}

static void a_window_says_what_the_timeline_lacks(void **)
{
    struct sketch sketch = {};
    struct hl_mark mark = mark_at(12, sketch_sample(&sketch, "main", 3), 12);

    add_marks(&sketch, HL_RECORD_COUNT, &mark, 1);
    sketch_thread(&sketch, HL_POOLED_THREADS, "");
    sketch_sample(&sketch, "main", 1);
    struct hl_model *model = load(&sketch, (struct hl_filters){.from = "0"});
    assert_int_equal(model->problems.count, 1);
    assert_true(hl_starts_with(model->problems.at->text, "25.0% of the run's samples are not on"));
    hl_model_free(model);
}

static void the_timelines_counter_may_wrap(void **)
{
    struct sketch sketch = {};
    const uint64_t hour_ms = 3600 * 1000;
    hl_ref count = sketch_sample(&sketch, "main", 3 * hour_ms * MS / SKETCH_PERIOD_NS);
    struct hl_mark marks[3];

    for (uint64_t i = 1; i <= 3; i++)
        marks[i - 1] = mark_at(i * hour_ms, count, i * hour_ms);
    add_marks(&sketch, HL_RECORD_COUNT, marks, 3);
    struct hl_model *model = load(&sketch, (struct hl_filters){});
    assert_int_equal(model->marks.count, 3);
    HL_EACH(mark, model->marks)
        assert_int_equal(mark->weight, hour_ms * MS);
    hl_model_free(model);
}

static void assert_refused(struct hl_filters filters, const char *expected)
{
    struct sketch sketch = {};
    struct hl_error error;

    sketch_process(&sketch, (struct hl_process_record){.elapsed_ns = HL_NS_PER_S});
    sketch_finish(&sketch);
    struct hl_image image = {"p", sketch.writer.bytes.at, sketch.writer.bytes.count};
    assert_null(
        hl_model_load_images(&image, 1, &(struct hl_load_options){.filters = filters}, &error));
    if (!strstr(error.text, expected))
        fail_msg("expected '%s', not '%s'", expected, error.text);
    sketch_free(&sketch);
}

static void a_filter_that_matches_nothing_is_an_error(void **)
{
    assert_refused((struct hl_filters){.thread = "7"}, "--thread 7: no such thread");
    assert_refused((struct hl_filters){.region = "io"}, "--region io: no such region");
    assert_refused((struct hl_filters){.from = "2"}, "past the end of the run, which took 1.00 s");
    assert_refused((struct hl_filters){.from = "0.5", .to = "0.2"}, "is not after --from 0.5");
    assert_refused((struct hl_filters){.to = "soon"}, "--to soon: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cpu_clock_is_the_measure),
        cmocka_unit_test(threads_are_chosen_by_number_or_name),
        cmocka_unit_test(a_region_includes_those_inside_it),
        cmocka_unit_test(marks_and_spans_are_on_the_jobs_clock),
        cmocka_unit_test(a_window_has_its_share_of_the_time_and_a_hit_for_each_mark),
        cmocka_unit_test(a_window_says_what_the_timeline_lacks),
        cmocka_unit_test(the_timelines_counter_may_wrap),
        cmocka_unit_test(a_filter_that_matches_nothing_is_an_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

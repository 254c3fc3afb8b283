#include "analysis/summary.h"

#include "sketch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define SOLVE "main@a.c:10;solve@a.c:3"
#define MESH "main@a.c:11;mesh@a.c:7"
#define REDUCE "main@a.c:12;libmpi.so.40!PMPI_Allreduce"
#define BARRIER "main@a.c:13;libmpi.so.40!PMPI_Barrier"

struct outcome {
    struct hl_model *model;
    struct hl_summary *summary;
};

static void note(struct sketch *sketch, enum hl_note_key key, const char *text)
{
    hl_write_note(&sketch->writer, key, text, strlen(text));
}

/* A rank that is on the CPU for HITS samples, all the time. */
static void start_rank(struct sketch *sketch, uint32_t rank, uint32_t rank_count, uint64_t hits)
{
    sketch_process(sketch, (struct hl_process_record){.rank = rank,
                                                      .rank_count = rank_count,
                                                      .flags = HL_PROCESS_MPI | HL_PROCESS_PRIMARY,
                                                      .ending = HL_ENDING_EXIT,
                                                      .thread_count = 1,
                                                      .elapsed_ns = hits * SKETCH_PERIOD_NS,
                                                      .user_ns = hits * SKETCH_PERIOD_NS});
}

static void add_rank(struct sketch *sketch, uint32_t rank, uint32_t rank_count, uint64_t work,
                     uint64_t waiting)
{
    start_rank(sketch, rank, rank_count, work + waiting);
    sketch_sample(sketch, SOLVE, work);
    if (waiting)
        sketch_sample(sketch, REDUCE, waiting);
}

static struct outcome summarise(struct sketch *sketch)
{
    struct hl_model *model = sketch_load(sketch, nullptr);

    return (struct outcome){model, hl_summarise(model)};
}

static void release(struct outcome outcome)
{
    hl_summary_free(outcome.summary);
    hl_model_free(outcome.model);
}

static const struct hl_finding *finding_of(struct outcome outcome, enum hl_finding_kind kind)
{
    HL_EACH(finding, outcome.summary->findings.list)
        if (finding->kind == kind)
            return finding;
    return nullptr;
}

static void assert_no_imbalance(struct sketch *sketch)
{
    struct outcome outcome = summarise(sketch);

    assert_null(finding_of(outcome, HL_FINDING_RANK_IMBALANCE));
    release(outcome);
}

static void names_who_works_where_and_who_waits(void **)
{
    struct sketch sketch = {};

    for (uint32_t rank = 0; rank < 4; rank++)
        add_rank(&sketch, rank, 4, rank == 2 ? 750 : 250, rank == 2 ? 0 : 500);
    struct outcome outcome = summarise(&sketch);
    const struct hl_finding *finding = finding_of(outcome, HL_FINDING_RANK_IMBALANCE);

    assert_non_null(finding);
    assert_string_equal(finding->headline,
                        "Rank 2 computes 3.0x as long as ranks 0-1,3 (+2.00 s in solve, a.c:3).");
    assert_string_equal(finding->detail,
                        "Ranks 0-1,3 each wait 2.00 s in MPI_Allreduce (main, a.c:12). "
                        "Even work would save up to 1.50 s (50%), or 0.0017 core-hours.");
    assert_string_equal(finding->ranks, "2");
    release(outcome);
}

static void sampling_noise_is_no_imbalance(void **)
{
    struct sketch few_samples = {}, many_ranks = {};
    unsigned seed = 1;

    add_rank(&few_samples, 0, 2, 12, 18);
    add_rank(&few_samples, 1, 2, 22, 8);
    assert_no_imbalance(&few_samples);
    for (uint32_t rank = 0; rank < 5000; rank++) {
        uint64_t work = 0;
        for (int sample = 0; sample < 100; sample++)
            work += rand_r(&seed) % 100 < 60;
        add_rank(&many_ranks, rank, 5000, work, 100 - work);
    }
    assert_no_imbalance(&many_ranks);
}

static void a_slower_core_is_no_imbalance(void **)
{
    struct sketch sketch = {};

    add_rank(&sketch, 0, 2, 8500, 1500);
    add_rank(&sketch, 1, 2, 9900, 100);
    assert_no_imbalance(&sketch);
}

static void a_profile_that_ends_early_is_no_imbalance(void **)
{
    struct sketch sketch = {};

    add_rank(&sketch, 0, 3, 1000, 0);
    add_rank(&sketch, 1, 3, 1000, 0);
    sketch_process(&sketch, (struct hl_process_record){.rank = 2,
                                                       .rank_count = 3,
                                                       .flags = HL_PROCESS_PERIODIC,
                                                       .elapsed_ns = 500 * SKETCH_PERIOD_NS});
    sketch_sample(&sketch, SOLVE, 500);
    assert_no_imbalance(&sketch);
}

static void a_step_of_the_script_is_not_the_work_of_rank_0(void **)
{
    struct sketch sketch = {};

    sketch_process(&sketch, (struct hl_process_record){.ending = HL_ENDING_EXIT,
                                                       .user_ns = 2000 * SKETCH_PERIOD_NS});
    sketch_sample(&sketch, MESH, 2000);
    add_rank(&sketch, 0, 2, 1000, 10);
    add_rank(&sketch, 1, 2, 1000, 10);
    assert_no_imbalance(&sketch);
}

static void extra_work_in_a_library_is_put_down_to_the_users_line(void **)
{
    struct sketch sketch = {};

    add_rank(&sketch, 0, 2, 250, 250);
    start_rank(&sketch, 1, 2, 500);
    sketch_sample(&sketch, SOLVE, 250);
    sketch_sample(&sketch, MESH "|std::sin@/usr/include/cmath:9;/usr/lib/libm.so.6!sin@s_sin.c:5",
                  250);
    struct outcome outcome = summarise(&sketch);
    const struct hl_finding *finding = finding_of(outcome, HL_FINDING_RANK_IMBALANCE);

    assert_non_null(finding);
    assert_non_null(strstr(finding->headline, "+1.00 s in mesh, a.c:7"));
    release(outcome);
}

static void one_slow_rank_stands_out_among_thousands(void **)
{
    struct sketch sketch = {};

    for (uint32_t rank = 0; rank < 3600; rank++)
        add_rank(&sketch, rank, 3600, rank == 1234 ? 1000 : 750, rank == 1234 ? 0 : 250);
    struct outcome outcome = summarise(&sketch);
    const struct hl_finding *finding = finding_of(outcome, HL_FINDING_RANK_IMBALANCE);

    assert_non_null(finding);
    assert_string_equal(finding->ranks, "1234");
    assert_float_equal(finding->saving_s, 1, 0.001);
    assert_float_equal(finding->saving_core_hours, 1, 0.001);
    release(outcome);
}

static void ranks_that_take_turns_are_uneven_unlike_ranks_with_roles(void **)
{
    struct sketch turns = {}, roles = {};

    for (uint32_t rank = 0; rank < 2; rank++) {
        start_rank(&turns, rank, 2, 1000);
        sketch_sample(&turns, rank ? MESH : SOLVE, 500);
        sketch_sample(&turns, rank ? REDUCE : BARRIER, 500);
        start_rank(&roles, rank, 2, 1000);
        sketch_sample(&roles, rank ? MESH : SOLVE, 500);
        sketch_sample(&roles, REDUCE, 500);
    }
    assert_no_imbalance(&roles);
    struct outcome outcome = summarise(&turns);
    const struct hl_finding *finding = finding_of(outcome, HL_FINDING_RANK_IMBALANCE);

    assert_non_null(finding);
    assert_non_null(strstr(finding->headline, "in one phase"));
    release(outcome);
}

static void ranks_share_a_core_only_on_one_host(void **)
{
    static const char *const hosts[] = {"a", "b", "b", "b"}, *const cores[] = {"\1", "\1", "\2",
                                                                               "\2"};
    struct sketch sketch = {};

    for (uint32_t rank = 0; rank < 4; rank++) {
        add_rank(&sketch, rank, 4, 100, 0);
        note(&sketch, HL_NOTE_HOST, hosts[rank]);
        note(&sketch, HL_NOTE_AFFINITY, cores[rank]);
    }
    struct outcome outcome = summarise(&sketch);
    const struct hl_finding *finding = finding_of(outcome, HL_FINDING_SHARED_CORES);

    assert_non_null(finding);
    assert_string_equal(finding->ranks, "2-3");
    assert_int_equal(outcome.summary->host_count, 2);
    assert_int_equal(outcome.summary->core_count, 3);
    release(outcome);
}

static void the_figures_add_up(void **)
{
    struct sketch sketch = {};

    add_rank(&sketch, 0, 2, 300, 100);
    start_rank(&sketch, 1, 2, 400);
    sketch_sample(&sketch, SOLVE, 310);
    sketch_sample(&sketch, "main@a.c:1;libmpi.so.40!PMPI_Init", 90);
    struct outcome outcome = summarise(&sketch);
    const struct hl_summary *summary = outcome.summary;

    assert_int_equal(summary->cpu_ns, 800 * SKETCH_PERIOD_NS);
    assert_int_equal(summary->by_activity[HL_ACTIVITY_WORK], 610 * SKETCH_PERIOD_NS);
    assert_int_equal(summary->spinning, 100 * SKETCH_PERIOD_NS);
    assert_int_equal(summary->overhead, 90 * SKETCH_PERIOD_NS);
    assert_int_equal(summary->hotspots.count, 3);
    assert_int_equal(summary->hotspots.at[0].spread.max_rank, 1);
    assert_float_equal(summary->trust.rate_hz, 250, 0.01);
    assert_float_equal(summary->trust.share_error, 0.0295, 0.0005); /* 1.96 sqrt(p q / 800) */
    assert_string_equal(summary->verdict, "Compute-bound, with even work. Start with solve.");
    release(outcome);
}

static void work_too_short_for_a_finding_is_not_called_even(void **)
{
    struct sketch sketch = {};

    add_rank(&sketch, 0, 2, 16, 24);
    add_rank(&sketch, 1, 2, 26, 14);
    struct outcome outcome = summarise(&sketch);

    assert_string_equal(outcome.summary->verdict, "Much time in MPI. Start with solve.");
    release(outcome);
}

static void a_profile_without_samples_has_a_summary(void **)
{
    struct sketch sketch = {};

    start_rank(&sketch, 0, 1, 0);
    hl_write_note(&sketch.writer, HL_NOTE_COMMAND, "./app\0it's", sizeof "./app\0it's");
    struct outcome outcome = summarise(&sketch);

    assert_string_equal(outcome.summary->verdict, "No samples were taken.");
    assert_string_equal(outcome.summary->program, "app");
    assert_string_equal(outcome.summary->command, "./app 'it'\\''s'");
    assert_int_equal(outcome.summary->findings.list.count, 0);
    release(outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_who_works_where_and_who_waits),
        cmocka_unit_test(sampling_noise_is_no_imbalance),
        cmocka_unit_test(a_slower_core_is_no_imbalance),
        cmocka_unit_test(a_profile_that_ends_early_is_no_imbalance),
        cmocka_unit_test(a_step_of_the_script_is_not_the_work_of_rank_0),
        cmocka_unit_test(extra_work_in_a_library_is_put_down_to_the_users_line),
        cmocka_unit_test(one_slow_rank_stands_out_among_thousands),
        cmocka_unit_test(ranks_that_take_turns_are_uneven_unlike_ranks_with_roles),
        cmocka_unit_test(ranks_share_a_core_only_on_one_host),
        cmocka_unit_test(the_figures_add_up),
        cmocka_unit_test(work_too_short_for_a_finding_is_not_called_even),
        cmocka_unit_test(a_profile_without_samples_has_a_summary),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* Which files make up a job, and what is said about them. */
#include "analysis/load/payloads.h"
#include "settings/ancestry.h"
#include "tests/unit/model_properties.h"
#include "tests/unit/scratch.h"
#include "tests/unit/sketch.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

static struct hl_error error;

/* A profile with HITS hits, in a run that started RUN seconds after the first. */
static void save(const char *path, uint64_t run, struct hl_process_record process, uint64_t hits)
{
    struct sketch sketch = {.writer.run_id = run};

    process.start_unix_ns += SKETCH_START_UNIX_NS + run * HL_NS_PER_S;
    sketch_process(&sketch, process);
    sketch_sample(&sketch, "main;solve", hits);
    sketch_finish(&sketch);
    assert_true(hl_writer_save(&sketch.writer, path, &error));
    sketch_free(&sketch);
}

static struct hl_process_record finished(uint32_t rank, uint32_t rank_count)
{
    return (struct hl_process_record){.flags = HL_PROCESS_PRIMARY,
                                      .rank = rank,
                                      .rank_count = rank_count,
                                      .ending = HL_ENDING_EXIT};
}

static void save_job(const char *folder, uint64_t run, uint32_t rank_count)
{
    char path[100];

    mkdir(folder, 0700);
    for (uint32_t rank = 0; rank < rank_count; rank++) {
        snprintf(path, sizeof path, "%s/pc_hits_%u.hotline", folder, rank);
        save(path, run, finished(rank, rank_count), 10);
    }
}

#define LOAD(...) load((char *[]){__VA_ARGS__, nullptr}, nullptr)

static struct hl_model *load(char **paths, const char *ranks)
{
    size_t count = 0;

    while (paths[count])
        count++;
    struct hl_model *model = hl_model_load(
        paths, count, &(struct hl_load_options){.parts = HL_LOAD_NAMES, .filters.rank = ranks},
        &error);
    if (model)
        assert_null(broken_model_property(model));
    return model;
}

/* Frees MODEL. PROBLEMS holds a part of each problem's text, with "|" between. */
static void assert_model(struct hl_model *model, uint64_t hits, const char *problems)
{
    char *copy = strdup(problems), *rest = *problems ? copy : nullptr;

    if (!model)
        fail_msg("%s", error.text);
    assert_int_equal(model->hits, hits);
    HL_EACH(problem, model->problems) {
        const char *expected = strsep(&rest, "|");
        if (!expected || !strstr(problem->text, expected))
            fail_msg("expected '%s', not '%s'", expected, problem->text);
    }
    assert_null(rest);
    free(copy);
    hl_model_free(model);
}

static void assert_error(const struct hl_model *model, const char *expected)
{
    assert_null(model);
    if (!strstr(error.text, expected))
        fail_msg("expected '%s', not '%s'", expected, error.text);
}

static void ranks_share_their_code_and_stacks(void **)
{
    save_job("job", 1, 12);
    struct hl_model *model = LOAD("job");
    assert_non_null(model);
    assert_int_equal(model->ranks.count, 12);
    assert_int_equal(model->file_count, 12);
    assert_int_equal(model->modules.count, 1);
    assert_int_equal(model->stacks.count, 2);
    assert_model(model, 120, "");
}

static void processes_are_put_in_order_whatever_their_names(void **)
{
    struct hl_process_record wrapper = finished(0, 2), program = finished(0, 2);

    wrapper.flags = 0;
    program.start_unix_ns = 5;
    save("a.hotline", 1, finished(1, 2), 1);
    save("b.hotline", 1, wrapper, 2);
    save("c.hotline", 1, program, 4);
    struct hl_model *model = LOAD(".");
    assert_non_null(model);
    assert_string_equal(model->processes.at[0].path, "c.hotline");
    assert_int_equal(model->processes.at[0].started_at, 5);
    assert_string_equal(model->processes.at[1].path, "b.hotline");
    assert_int_equal(model->ranks.at[0].processes.count, 2);
    assert_model(model, 7, "");
}

static void bad_files_do_not_cost_the_others(void **)
{
    save_job("job", 1, 8);
    assert_int_equal(truncate("job/pc_hits_0.hotline", 100), 0);
    assert_int_equal(unlink("job/pc_hits_5.hotline"), 0);
    assert_int_equal(unlink("job/pc_hits_6.hotline"), 0);
    assert_int_equal(mkfifo("job/pc_hits_6.hotline", 0600), 0);
    assert_model(LOAD("job"), 50, "_0.hotline: truncated|_6.hotline: not a|8 ranks: ranks 0,5-6");
    assert_error(LOAD("job/pc_hits_0.hotline"), "job/pc_hits_0.hotline: truncated");
    assert_model(LOAD("job/pc_hits_1.hotline"), 10, "");
}

static void a_file_whose_end_is_damaged_is_left_out_whole(void **)
{
    save_job("job", 1, 3);
    FILE *file = fopen("job/pc_hits_1.hotline", "r+");
    fseek(file, -12, SEEK_END);
    fputs("oops", file);
    fclose(file);
    assert_model(LOAD("job"), 20, "_1.hotline: damaged: its checksum|3 ranks: rank 1");
}

static void a_folder_reads_as_its_newest_run(void **)
{
    save_job("job", 1, 5);
    save_job("job", 2, 4);
    save_job("job", 3, 2);
    assert_model(LOAD("job"), 20, "job holds 3 runs");
    assert_model(LOAD("job/pc_hits_1.hotline", "job/pc_hits_2.hotline"), 20,
                 "of 2 runs, which are added up|ranks 0,3");
}

static void ranks_that_ran_together_are_one_run_whatever_their_ids(void **)
{
    struct hl_process_record first = finished(0, 3);

    first.elapsed_ns = 5 * HL_NS_PER_S;
    save("0.hotline", 2, first, 1);
    save("1.hotline", 3, finished(1, 3), 2);
    save("2.hotline", 1, finished(2, 3), 4);
    assert_model(LOAD("."), 3, "holds 2 runs|3 ranks: rank 2");
    first.rank = 1;
    save("0.hotline", 2, first, 1);
    assert_model(LOAD("."), 2, "holds 3 runs|3 ranks: ranks 0,2");
}

static void without_a_path_the_newest_result_is_taken(void **)
{
    assert_error(LOAD(nullptr), "no result in this folder");
    save_job("b", 3, 3);
    save_job("c", 2, 2);
    save_job(".", 1, 1);
    struct hl_model *model = LOAD(nullptr);
    assert_non_null(model);
    assert_string_equal(model->path, "b");
    assert_model(model, 30, "");
    save_job(".", 4, 1);
    assert_model(LOAD(nullptr), 10, "");
}

static void a_folder_may_have_a_folder_for_each_host(void **)
{
    assert_int_equal(mkdir("job", 0700) | mkdir("job/east", 0700) | mkdir("job/west", 0700), 0);
    save_job("job/previous-001", 0, 1);
    assert_error(LOAD("job"), "job: no profiles");
    save("job/east/1.hotline", 1, finished(1, 2), 1);
    save("job/west/0.hotline", 1, finished(0, 2), 2);
    assert_model(LOAD("job"), 3, "");
    assert_error(LOAD("job", "jbo"), "jbo: No such file");
}

static void a_process_counts_once(void **)
{
    save_job("job", 1, 2);
    assert_model(LOAD("job", "job/pc_hits_1.hotline"), 20, "left out 1 repeated process");
}

static void ranks_can_be_chosen(void **)
{
    save_job("job", 1, 10);
    assert_int_equal(unlink("job/pc_hits_9.hotline") | unlink("job/pc_hits_5.hotline"), 0);
    assert_model(load((char *[]){"job", nullptr}, "0, 4-7"), 40, "10 ranks: rank 5");
    assert_error(load((char *[]){"job", nullptr}, "12"), "--rank 12: no such rank");
    assert_error(load((char *[]){"job", nullptr}, "x"), "--rank x: ");
}

/* Each rank has a function of its own, with a long name that does not compress. */
static void names_are_found_in_the_last_of_many_ranks(void **)
{
    enum { NAME_SIZE = 64 << 10, RANKS = 2 * HL_EAGER_PAYLOAD_BYTES / NAME_SIZE };
    static char name[NAME_SIZE];

    for (uint32_t rank = 0; rank < RANKS; rank++) {
        struct sketch sketch = {};
        for (size_t i = 0; i + 1 < sizeof name; i++)
            name[i] = (char)(0x80 | random());
        sketch_process(&sketch, finished(rank, RANKS));
        sketch_sample(&sketch, name, 1);
        sketch_finish(&sketch);
        snprintf(name, sizeof name, "%u.hotline", rank);
        assert_true(hl_writer_save(&sketch.writer, name, &error));
        sketch_free(&sketch);
    }
    struct hl_model *model = LOAD(".");
    assert_non_null(model);
    assert_int_equal(model->functions.count, RANKS);
    HL_EACH(function, model->functions)
        assert_true(function->named);
    assert_model(model, RANKS, "");
}

static void endings_are_told(void **)
{
    struct hl_process_record ranks[5];
    struct hl_process_status status;
    char path[] = "0.hotline";

    for (uint32_t rank = 0; rank < 5; rank++) {
        ranks[rank] = finished(rank, 5);
        ranks[rank].ending = rank == 0 ? HL_ENDING_EXIT : HL_ENDING_NONE;
        ranks[rank].pid = getpid(); /* as if the pid had been used again */
    }
    assert_true(hl_read_process_status(getpid(), &status));
    ranks[3].start_ticks = status.start_ticks;
    ranks[4].ending = HL_ENDING_SIGNAL;
    ranks[4].status = SIGTERM;
    for (int rank = 0; rank < 5; rank++, path[0]++)
        save(path, 1, ranks[rank], 1);
    assert_model(
        LOAD("."), 5,
        "ranks 1-2 were cut short|rank 3 is still running|rank 4 was cut short by SIGTERM");
}

static void seconds_and_events_are_not_added_up(void **)
{
    struct hl_process_record counting = finished(1, 2);

    counting.flags |= HL_PROCESS_EVENTS;
    save("0.hotline", 1, finished(0, 2), 1);
    save("1.hotline", 1, counting, 2);
    assert_model(LOAD("."), 1, "1.hotline: left out, as it samples events");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(ranks_share_their_code_and_stacks),
        SCRATCH_TEST(processes_are_put_in_order_whatever_their_names),
        SCRATCH_TEST(bad_files_do_not_cost_the_others),
        SCRATCH_TEST(a_file_whose_end_is_damaged_is_left_out_whole),
        SCRATCH_TEST(a_folder_reads_as_its_newest_run),
        SCRATCH_TEST(ranks_that_ran_together_are_one_run_whatever_their_ids),
        SCRATCH_TEST(without_a_path_the_newest_result_is_taken),
        SCRATCH_TEST(a_folder_may_have_a_folder_for_each_host),
        SCRATCH_TEST(a_process_counts_once),
        SCRATCH_TEST(ranks_can_be_chosen),
        SCRATCH_TEST(names_are_found_in_the_last_of_many_ranks),
        SCRATCH_TEST(endings_are_told),
        SCRATCH_TEST(seconds_and_events_are_not_added_up),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

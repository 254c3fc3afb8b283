#include "settings/launcher.h"
#include "settings/pattern.h"
#include "settings/settings.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>

#include <cmocka.h>

#define VARIABLES(...) ((char *[]){__VA_ARGS__, nullptr})

static const char *complaint;

static void complain(const char *variable, const char *, const char *)
{
    complaint = variable;
}

static struct hl_settings settings_of(char *assignment)
{
    struct hl_settings settings;

    complaint = nullptr;
    hl_read_settings(VARIABLES(assignment), &settings, complain);
    return settings;
}

static void truth_is_as_people_type_it(void **)
{
    static const char *const yes[] = {"1", "TRUE", "on", "", "falsehood", "00x"};
    static const char *const no[] = {nullptr, "FALSE", "False", " 0 ", "no", "OFF\r"};

    for (size_t i = 0; i < sizeof yes / sizeof *yes; i++) {
        assert_true(hl_is_true(yes[i]));
        assert_false(hl_is_true(no[i]));
    }
}

static void rank_lists_are_checked_and_searched(void **)
{
    static const char *const bad[] = {"x",   "1-", "-1",    "3-1",
                                      "1.5", ",",  "1,all", "99999999999999999999"};

    assert_null(hl_check_ranks(" 0, 3 ,8 - 11,"));
    for (uint32_t rank = 0; rank < 13; rank++)
        assert_int_equal(hl_ranks_contain(" 0, 3 ,8 - 11,", rank),
                         rank == 0 || rank == 3 || (rank >= 8 && rank <= 11));
    assert_true(hl_ranks_contain(" aLl", 99999));
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_non_null(hl_check_ranks(bad[i]));
}

static void numbers_take_units(void **)
{
    assert_int_equal(settings_of("HOTLINE_HZ=2.5 kHz").hz, 2500);
    assert_int_equal(settings_of("HOTLINE_DELAY=.25").delay_ns, 250000000);
    assert_int_equal(settings_of("HOTLINE_DELAY=200ms").delay_ns, 200000000);
    assert_int_equal(settings_of("HOTLINE_DELAY=1.5m").delay_ns, 90000000000);
    assert_int_equal(settings_of("HOTLINE_DURATION=1:00:30").duration_ns, 3630000000000);
    assert_null(complaint);
}

static void a_bad_value_is_named_and_leaves_the_default(void **)
{
    assert_int_equal(settings_of("HOTLINE_HZ=1e9").hz, 0);
    assert_string_equal(complaint, "HOTLINE_HZ");
    assert_string_equal(settings_of("OUT_PATTERN=%s%n").pattern, "pc_hits_%d.txt");
    assert_string_equal(complaint, "OUT_PATTERN");
    assert_string_equal(settings_of("ENABLED_PROC=two").ranks, "0");
    assert_string_equal(complaint, "ENABLED_PROC");
    assert_int_equal(settings_of("HOTLINE_DUMP_SIGNALS=HUP,KILL").pcs_signal, SIGUSR1);
    assert_string_equal(complaint, "HOTLINE_DUMP_SIGNALS");
}

static void signals_go_by_name_or_number(void **)
{
    struct hl_settings settings = settings_of("HOTLINE_DUMP_SIGNALS=sigurg, RTMIN+3");

    assert_int_equal(settings.pcs_signal, SIGURG);
    assert_int_equal(settings.stacks_signal, SIGRTMIN + 3);
    assert_int_equal(settings_of("HOTLINE_DUMP_SIGNALS=none,10").stacks_signal, 10);
    assert_int_equal(settings_of("HOTLINE_DUMP_SIGNALS=none").stacks_signal, 0);
    assert_null(complaint);
}

static void check_expansion(const char *pattern, bool several_ranks, const char *expected)
{
    char text[100];
    struct hl_buffer path = HL_BUFFER(text);

    assert_null(hl_check_pattern(pattern));
    hl_expand_pattern(pattern, &(struct hl_pattern_values){7, 4711, "node%d", several_ranks},
                      &path);
    assert_string_equal(text, expected);
}

static void patterns_expand(void **)
{
    check_expansion("%h/%04d-%p-100%%.txt", true, "node%d/0007-4711-100%.txt");
    check_expansion("out.d/hits.txt", false, "out.d/hits.txt");
    check_expansion("out.d/hits.txt", true, "out.d/hits_7.txt");
    check_expansion("out.d/hits", true, "out.d/hits_7");
    assert_non_null(hl_check_pattern("hits%"));
    assert_non_null(hl_check_pattern("%99999d"));
    assert_non_null(hl_check_pattern("folder/"));
}

static void the_innermost_launcher_gives_the_rank(void **)
{
    struct hl_job job = hl_job_of(VARIABLES("SLURM_PROCID=1", "SLURM_STEP_ID=0",
                                            "OMPI_COMM_WORLD_RANK=9", "OMPI_COMM_WORLD_SIZE=16"));

    assert_int_equal(job.rank, 9);
    assert_int_equal(job.rank_count, 16);
    assert_int_equal(hl_job_of(VARIABLES("PALS_RANKID=3")).rank, 3);
    assert_int_equal(hl_job_of(VARIABLES("FLUX_TASK_RANK=4")).rank, 4);
    assert_int_equal(hl_job_of(VARIABLES("PMIX_RANK=5")).rank, 5);
    assert_true(hl_job_of(VARIABLES("SLURM_PROCID=0", "SLURM_STEP_ID=0")).is_rank);
    assert_int_equal(hl_job_of(VARIABLES("SLURM_PROCID=0", "SLURM_NTASKS=64")).rank_count, 0);
    assert_false(hl_job_of(VARIABLES("PMI_RANK=junk")).is_rank);
}

static void the_list_of_launchers_can_be_changed(void **)
{
    assert_true(hl_is_launcher("/usr/bin/mpirun.openmpi", nullptr));
    assert_false(hl_is_launcher("/opt/timestep", nullptr));
    assert_true(hl_is_launcher("/opt/timestep", "make, timestep"));
    assert_false(hl_is_launcher("bash", "-bash"));
    assert_false(hl_is_launcher("bash", "none"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(truth_is_as_people_type_it),
        cmocka_unit_test(rank_lists_are_checked_and_searched),
        cmocka_unit_test(numbers_take_units),
        cmocka_unit_test(a_bad_value_is_named_and_leaves_the_default),
        cmocka_unit_test(signals_go_by_name_or_number),
        cmocka_unit_test(patterns_expand),
        cmocka_unit_test(the_innermost_launcher_gives_the_rank),
        cmocka_unit_test(the_list_of_launchers_can_be_changed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

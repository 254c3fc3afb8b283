#include "base/intern.h"
#include "base/number_list.h"
#include "base/output.h"
#include "base/private_folder.h"
#include "tests/unit/scratch.h"

#include <glob.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static struct hl_error error;

static void a_map_keeps_every_key_as_it_grows(void **)
{
    static const uint64_t edges[] = {0, UINT64_MAX, 0x9e3779b97f4a7c15};
    struct hl_map map = {};

    assert_int_equal(hl_map_get(&map, 0, 0), HL_NONE);
    for (hl_id i = 0; i < 300000; i++)
        *hl_map_slot(&map, edges[i % 3], (uint64_t)(i / 3 - 1) << 32 | UINT32_MAX) = i;
    assert_int_equal(map.count, 300000);
    for (hl_id i = 0; i < 300000; i++)
        assert_int_equal(hl_map_get(&map, edges[i % 3], (uint64_t)(i / 3 - 1) << 32 | UINT32_MAX),
                         i);
    assert_int_equal(hl_map_get(&map, 1, 1), HL_NONE);
    hl_map_free(&map);
}

static void equal_strings_are_one_copy(void **)
{
    struct hl_strings strings = {};
    const char *kept = hl_intern(&strings, "rank 12");

    assert_ptr_equal(hl_intern_format(&strings, "rank %d", 12), kept);
    assert_ptr_not_equal(hl_intern_bytes(&strings, "rank 12", 8), kept);
    assert_string_equal(hl_intern_bytes(&strings, nullptr, 0), "");
    hl_strings_free(&strings);
}

static void numbers_are_listed_in_ranges(void **)
{
    static const uint32_t numbers[] = {0, 1, 1, 3, 8, 9, 10, UINT32_MAX};
    char *whole = hl_number_list(numbers, 8, 0), *cut = hl_number_list(numbers, 8, 2);

    assert_string_equal(whole, "0-1,3,8-10,4294967295");
    assert_string_equal(cut, "0-1,3 and 4 more");
    free(whole);
    free(cut);
}

static struct stat status_of(const char *path)
{
    struct stat status;

    assert_int_equal(lstat(path, &status), 0);
    return status;
}

static void an_output_appears_whole_or_not_at_all(void **)
{
    struct hl_output output;
    glob_t drafts;

    assert_true(hl_write_file("out", "old", 3, &error));
    assert_int_equal(chmod("out", 0640) | symlink("out", "link"), 0);
    assert_true(hl_output_open(&output, "link", &error));
    fputs("abandoned", output.stream);
    fflush(output.stream);
    assert_int_equal(status_of("out").st_size, 3);
    hl_output_discard(&output);
    assert_int_equal(glob(".*.part", 0, nullptr, &drafts), GLOB_NOMATCH);

    assert_true(hl_write_file("link", "newer", 5, &error));
    assert_true(S_ISLNK(status_of("link").st_mode));
    assert_int_equal(status_of("out").st_size, 5);
    assert_int_equal(status_of("out").st_mode & ACCESSPERMS, 0640);
}

static void an_interrupted_output_leaves_nothing(void **)
{
    struct hl_output output;
    glob_t drafts;
    int status;

    if (fork() == 0)
        _exit(hl_output_open(&output, "out", &error) && raise(SIGTERM));
    wait(&status);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    assert_int_equal(glob(".*.part", 0, nullptr, &drafts), GLOB_NOMATCH);
}

static void a_failed_write_names_its_cause(void **)
{
    assert_false(hl_write_file("absent/out", "x", 1, &error));
    assert_string_equal(error.text, "cannot write absent/out: No such file or directory");
    assert_false(hl_write_file("/dev/full", "x", 1, &error));
    assert_string_equal(error.text, "cannot write /dev/full: No space left on device");
}

static void a_folder_that_others_could_reach_is_refused(void **state)
{
    setenv("TMPDIR", *state, true);
    char *folder = hl_private_folder(&error);
    assert_non_null(folder);
    assert_int_equal(status_of(folder).st_mode & ACCESSPERMS, 0700);

    assert_int_equal(rename(folder, "elsewhere") | symlink("elsewhere", folder), 0);
    assert_null(hl_private_folder(&error));
    assert_int_equal(unlink(folder) | mkdir(folder, 0700) | chmod(folder, 0777), 0);
    assert_null(hl_private_folder(&error));
    assert_non_null(strstr(error.text, "not a private folder"));
    free(folder);
    unsetenv("TMPDIR");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_keeps_every_key_as_it_grows),
        cmocka_unit_test(equal_strings_are_one_copy),
        cmocka_unit_test(numbers_are_listed_in_ranges),
        SCRATCH_TEST(an_output_appears_whole_or_not_at_all),
        SCRATCH_TEST(an_interrupted_output_leaves_nothing),
        SCRATCH_TEST(a_failed_write_names_its_cause),
        SCRATCH_TEST(a_folder_that_others_could_reach_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

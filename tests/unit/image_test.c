#include "runtime/record/image.h"
#include "runtime/record/timeline.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { CAPACITY = 32 << 20, THREADS = 4, PLACES = 100000, MOST_MARKS = 2048 };

static struct hl_image image;

static int empty_image(void **)
{
    hl_image_close(&image);
    return !hl_image_open(&image, CAPACITY, 1);
}

static hl_ref intern_count(hl_ref frame, size_t size_limit)
{
    struct hl_count_record key = {.tag = hl_make_tag(HL_RECORD_COUNT, sizeof key), .frame = frame};

    return hl_image_intern(&image, &key, offsetof(struct hl_count_record, hits), size_limit);
}

/* Start with nullptr. */
static const void *next_record(const hl_tag *record)
{
    const char *next = record ? (const char *)record + hl_tag_size(*record)
                              : image.bytes + sizeof(struct hl_header);

    return next < image.bytes + ((struct hl_header *)image.bytes)->size ? next : nullptr;
}

static void *count_every_place(void *unused)
{
    for (hl_ref frame = 1; frame <= PLACES; frame++) {
        struct hl_count_record *count = hl_image_at(&image, intern_count(frame, CAPACITY));
        atomic_fetch_add((_Atomic uint64_t *)&count->hits, 1);
    }
    return unused;
}

static void racing_threads_lose_no_count(void **)
{
    static uint64_t hits[PLACES + 1];
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], nullptr, count_every_place, nullptr), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], nullptr);
    for (const struct hl_count_record *count = next_record(nullptr); count;
         count = next_record(&count->tag)) {
        assert_int_equal(hl_tag_type(count->tag), HL_RECORD_COUNT);
        hits[count->frame] += count->hits;
    }
    for (int frame = 1; frame <= PLACES; frame++)
        assert_int_equal(hits[frame], THREADS);
}

static void past_the_limit_only_known_records_are_found(void **)
{
    hl_ref known = intern_count(1, CAPACITY);

    assert_int_not_equal(known, 0);
    assert_int_equal(intern_count(1, 0), known);
    assert_int_equal(intern_count(2, 0), 0);
    assert_null(hl_image_reserve(&image, CAPACITY));
}

static void an_unfinished_record_can_be_skipped(void **)
{
    assert_non_null(hl_image_reserve(&image, 100));
    intern_count(1, CAPACITY);
    const hl_tag *first = next_record(nullptr), *second = next_record(first);
    assert_int_equal(hl_tag_type(*first), HL_RECORD_PENDING);
    assert_int_equal(hl_tag_type(*second), HL_RECORD_COUNT);
    assert_null(next_record(second));
}

static int by_time(const void *a, const void *b)
{
    uint64_t x = ((const struct hl_mark *)a)->time_core, y = ((const struct hl_mark *)b)->time_core;

    return (x > y) - (x < y);
}

static size_t gather_marks(struct hl_mark *marks)
{
    size_t count = 0;

    for (const struct hl_timeline_record *part = next_record(nullptr); part;
         part = next_record(&part->tag))
        for (size_t i = 0; i < (hl_tag_size(part->tag) - sizeof *part) / sizeof *marks; i++)
            if (part->marks[i].count)
                marks[count++] = part->marks[i];
    qsort(marks, count, sizeof *marks, by_time);
    return count;
}

/* Sample N has weight 3, comes at microsecond N and goes to the record N + 1. */
static void check_timeline(uint32_t samples, size_t size_limit, size_t expected_marks)
{
    static struct hl_mark marks[MOST_MARKS];
    struct hl_timeline timeline = {.thread = 1, .counts_type = HL_RECORD_COUNT, .unit = 1};

    assert_int_equal(empty_image(nullptr), 0);
    for (uint32_t n = 0; n < samples; n++)
        hl_timeline_add(&timeline, &image, n + 1, &(struct hl_sample){3, n * 1000ULL, 5},
                        size_limit);
    assert_int_equal(gather_marks(marks), expected_marks);
    uint64_t widest_gap = 2 * samples / expected_marks, previous = 0;
    for (size_t i = 0; i < expected_marks; i++) {
        uint64_t n = marks[i].time_core >> HL_MARK_CORE_BITS;
        assert_int_equal(marks[i].count, n + 1);
        assert_int_equal(marks[i].cumulative, 3 * (n + 1));
        assert_int_equal(marks[i].time_core & HL_UNKNOWN_CORE, 5);
        assert_in_range(n - previous, i ? 1 : 0, widest_gap);
        previous = n;
    }
    assert_in_range(samples - previous, 1, widest_gap);
}

static void a_timeline_stays_bounded_and_evenly_spread(void **)
{
    check_timeline(1, CAPACITY, 1);
    check_timeline(1000, CAPACITY, 1000);
    check_timeline(MOST_MARKS + 1, CAPACITY, MOST_MARKS);
    check_timeline(3000, CAPACITY, MOST_MARKS);
    check_timeline(1234567, CAPACITY, MOST_MARKS);
    check_timeline(100000, 1000, 64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(racing_threads_lose_no_count, empty_image),
        cmocka_unit_test_setup(past_the_limit_only_known_records_are_found, empty_image),
        cmocka_unit_test_setup(an_unfinished_record_can_be_skipped, empty_image),
        cmocka_unit_test(a_timeline_stays_bounded_and_evenly_spread),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

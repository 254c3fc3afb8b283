/* The reader and the writer, on sound files and on all the others. */
#include "base/text.h"
#include "format/position.h"
#include "format/reader.h"
#include "tests/unit/model_properties.h"
#include "tests/unit/scratch.h"
#include "tests/unit/sketch.h"

#include "base/output.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

/* Two ranks, with records of every type. */
static struct sketch rich_profile(void)
{
    struct sketch sketch = {};
    struct hl_writer *writer = &sketch.writer;

    for (uint32_t rank = 0; rank < 2; rank++) {
        sketch_process(&sketch, (struct hl_process_record){.rank = rank,
                                                           .ending = HL_ENDING_EXIT,
                                                           .elapsed_ns = HL_NS_PER_S});
        hl_write_note(writer, HL_NOTE_HOST, "node", 4);
        sketch_sample(&sketch, "main@a.c:1;libmpi.so.40!PMPI_Send;add", 3);
        sketch_thread(&sketch, 1, "worker");
        sketch.region = hl_write_region(writer, hl_write_region(writer, 0, "step"), "halo");
        hl_ref count = sketch_sample(&sketch, "libgomp.so.1!?start;body|inner@a.h:2", 2);
        sketch_blocked(&sketch, "main;libc.so.6!pthread_join", 1);
        struct hl_mark marks[] = {{count, 8, 90000ULL << 16}, {}, {count, 4, 20000ULL << 16}};
        struct hl_timeline_record timeline = {0, sketch.thread, HL_RECORD_COUNT, HL_NS_PER_MS};
        hl_write_record(writer, HL_RECORD_TIMELINE, &timeline, sizeof timeline, marks,
                        sizeof marks);
        hl_ref total = HL_WRITE(writer, HL_RECORD_REGION_TOTAL, hl_region_total_record,
                                .thread = sketch.thread, .region = sketch.region, .entered_at = 5);
        HL_WRITE(writer, HL_RECORD_SPAN, hl_span_record, .total = total, .left_at = 4);
        HL_WRITE(writer, HL_RECORD_PENDING, hl_frame_record, .caller = 12345);
        HL_WRITE(writer, HL_RECORD_POSITION, hl_position_record, .thread = sketch.thread);
    }
    sketch_finish(&sketch);
    return sketch;
}

static void save(const char *path, const void *bytes, size_t size)
{
    struct hl_error error;

    assert_true(hl_write_file(path, bytes, size, &error));
}

static struct hl_header *header_of(const struct sketch *sketch)
{
    return (struct hl_header *)sketch->writer.bytes.at;
}

/* Returns the number of processes. */
static size_t read_all(const char *path, const char *expected_cause)
{
    struct hl_reader reader = {};
    size_t processes = 0;

    hl_reader_open(&reader, path);
    while (hl_reader_next(&reader))
        processes += hl_part_process(&reader.part) != nullptr;
    if (reader.failed != (expected_cause != nullptr) ||
        (reader.failed &&
         !(hl_starts_with(reader.error.text, path) && strstr(reader.error.text, expected_cause))))
        fail_msg("expected '%s', not '%s'", expected_cause, reader.error.text);
    hl_reader_free(&reader);
    return processes;
}

static void a_file_cut_anywhere_is_called_truncated(void **)
{
    struct sketch sketch = rich_profile();
    size_t size = sketch.writer.bytes.count;

    save("p", sketch.writer.bytes.at, size);
    assert_int_equal(read_all("p", nullptr), 2);
    while (size-- > 0) {
        assert_int_equal(truncate("p", (off_t)size), 0);
        read_all("p", size ? "truncated" : "empty");
    }
    sketch_free(&sketch);
}

static void any_flipped_bit_in_the_records_is_noticed(void **)
{
    struct sketch sketch = rich_profile();
    struct hl_reader reader = {};
    char *bytes = sketch.writer.bytes.at;

    for (size_t bit = 8 * sizeof(struct hl_header); bit < 8 * sketch.writer.bytes.count; bit++) {
        bytes[bit / 8] ^= (char)(1 << bit % 8);
        hl_reader_open_image(&reader, "p", bytes, sketch.writer.bytes.count);
        while (hl_reader_next(&reader)) {
        }
        assert_true(reader.failed);
        bytes[bit / 8] ^= (char)(1 << bit % 8);
    }
    hl_reader_free(&reader);
    sketch_free(&sketch);
}

static void other_files_are_named_for_what_they_are(void **)
{
    struct sketch sketch = rich_profile();

    save("elf", "\177ELF", 4);
    read_all("elf", "not a hotline profile");
    save("pc_hits_0.txt", "# hotline rank 0\n", 17);
    read_all("pc_hits_0.txt", ".hotline file beside");
    assert_int_equal(mkfifo("fifo", 0600), 0);
    read_all("fifo", "not a regular file");
    read_all("/dev/zero", "not a regular file");
    read_all("absent", "No such file");

    header_of(&sketch)->version++;
    save("newer", sketch.writer.bytes.at, sketch.writer.bytes.count);
    read_all("newer", "version 2, is newer");
    sketch_free(&sketch);
}

static void only_a_live_file_may_be_longer_than_its_records(void **)
{
    struct sketch sketch = rich_profile();

    save("finished", sketch.writer.bytes.at, sketch.writer.bytes.count);
    assert_int_equal(truncate("finished", 1 << 20), 0);
    read_all("finished", "bytes follow its end");

    header_of(&sketch)->checksum = 0;
    save("live", sketch.writer.bytes.at, sketch.writer.bytes.count);
    assert_int_equal(truncate("live", 1 << 20), 0);
    assert_int_equal(read_all("live", nullptr), 2);
    sketch_free(&sketch);
}

static void a_huge_sparse_file_is_refused_at_its_first_hole(void **)
{
    struct sketch sketch = rich_profile();

    header_of(&sketch)->size = UINT64_C(1) << 40;
    save("p", sketch.writer.bytes.at, sketch.writer.bytes.count);
    assert_int_equal(truncate("p", (off_t)header_of(&sketch)->size), 0);
    read_all("p", "zeros in place of a record");
    sketch_free(&sketch);
}

static void assert_refused(struct sketch *sketch, const char *cause)
{
    sketch_finish(sketch);
    save("p", sketch->writer.bytes.at, sketch->writer.bytes.count);
    read_all("p", cause);
    sketch_free(sketch);
}

static void a_good_checksum_does_not_excuse_bad_records(void **)
{
    struct sketch sketch = {};

    hl_ref count = sketch_sample(&sketch, "main", 1);
    HL_WRITE(&sketch.writer, HL_RECORD_FRAME, hl_frame_record, .caller = count);
    assert_refused(&sketch, "refers to one that is not there");

    count = sketch_sample(&sketch, "main", 1);
    hl_ref itself = count + sizeof(struct hl_count_record) / HL_ALIGNMENT;
    HL_WRITE(&sketch.writer, HL_RECORD_FRAME, hl_frame_record, .caller = itself);
    assert_refused(&sketch, "refers to one that is not there");

    sketch_sample(&sketch, "main", 1);
    HL_WRITE(&sketch.writer, HL_RECORD_FRAME, hl_frame_record, .place = hl_make_place(9, 1));
    assert_refused(&sketch, "module that is not there");

    sketch_process(&sketch, (struct hl_process_record){.rank_count = UINT32_MAX});
    assert_refused(&sketch, "impossible figure");

    sketch_sample(&sketch, "main", 1);
    for (hl_ref depth = 0, frame = 0; depth <= HL_MAX_NESTING; depth++)
        frame = HL_WRITE(&sketch.writer, HL_RECORD_FRAME, hl_frame_record, .caller = frame);
    assert_refused(&sketch, "impossibly deep");

    hl_write_region(&sketch.writer, 0, "lonely");
    assert_refused(&sketch, "belongs to no process");
}

static void large_parts_and_many_parts_are_read_and_copied_exactly(void **)
{
    struct sketch sketch = {.writer.run_id = 7};
    struct hl_writer copy = {};
    struct hl_error error;

    for (uint32_t rank = 0; rank < 600; rank++) {
        sketch_process(&sketch, (struct hl_process_record){.rank = rank});
        for (uint32_t i = 0; i < (rank % 200 == 1 ? 40000 : rank); i++)
            HL_WRITE(&sketch.writer, HL_RECORD_FRAME, hl_frame_record, .place = i);
    }
    assert_true(hl_writer_save(&sketch.writer, "p", &error));
    assert_int_equal(read_all("p", nullptr), 600);

    assert_true(hl_write_processes_of(&copy, "p", &error));
    hl_writer_finish(&copy);
    assert_int_equal(copy.bytes.count, sketch.writer.bytes.count);
    assert_memory_equal(copy.bytes.at, sketch.writer.bytes.at, copy.bytes.count);
    hl_writer_free(&copy);
    sketch_free(&sketch);
}

static void random_damage_gives_an_error_or_a_sound_model(void **)
{
    struct sketch sketch = rich_profile();
    size_t size = sketch.writer.bytes.count;
    uint32_t *words = malloc(size);
    unsigned loaded = 0;

    srandom(1);
    for (int round = 0; round < 4000; round++) {
        memcpy(words, sketch.writer.bytes.at, size);
        for (long changes = round ? 1 + random() % 3 : 0; changes > 0; changes--) {
            uint32_t values[] = {0, UINT32_MAX, random(), random() % 200,
                                 words[random() % (size / 4)]};
            words[random() % (size / 4)] = values[random() % HL_COUNT_OF(values)];
        }
        const char *broken = broken_loading_property(words, size, &loaded);
        if (broken)
            fail_msg("in round %d it is not true that %s", round, broken);
    }
    assert_in_range(loaded, 2000, 12000); /* of 24,000: both outcomes were exercised */
    free(words);
    sketch_free(&sketch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_file_cut_anywhere_is_called_truncated),
        cmocka_unit_test(any_flipped_bit_in_the_records_is_noticed),
        SCRATCH_TEST(other_files_are_named_for_what_they_are),
        SCRATCH_TEST(only_a_live_file_may_be_longer_than_its_records),
        SCRATCH_TEST(a_huge_sparse_file_is_refused_at_its_first_hole),
        SCRATCH_TEST(a_good_checksum_does_not_excuse_bad_records),
        SCRATCH_TEST(large_parts_and_many_parts_are_read_and_copied_exactly),
        cmocka_unit_test(random_damage_gives_an_error_or_a_sound_model),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

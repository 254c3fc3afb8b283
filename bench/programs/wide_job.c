// usage: wide_job FILE
// Writes the profile of an imagined job of 1,000 ranks with 100,000 distinct stacks. Its 2,000
// functions are generated code, named by a perf map, so it needs no binary.
#include "base/error.h"
#include "format/writer.h"

#include <stdio.h>
#include <string.h>

enum { RANKS = 1000, STACKS = 100000, FUNCTIONS = 2000, COUNTS = 1000, MARKS = 1000 };
enum { FUNCTION_SIZE = 256, FIRST_ADDRESS = 0x10000, PERIOD_US = 4000, TRUNK = 8, BRANCHES = 3 };

// The stacks form a tree: a chain of TRUNK frames, below which each has BRANCHES callees.
static hl_ref write_stack(struct hl_writer *writer, hl_ref *frames, unsigned stack)
{
    if (frames[stack])
        return frames[stack];
    unsigned caller = stack <= TRUNK ? stack - 1 : TRUNK + (stack - TRUNK - 1) / BRANCHES;
    hl_ref outer = stack ? write_stack(writer, frames, caller) : HL_STACK_WHOLE;
    uint64_t address = FIRST_ADDRESS + stack % FUNCTIONS * FUNCTION_SIZE + stack / FUNCTIONS;
    return frames[stack] = HL_WRITE(writer, HL_RECORD_FRAME, hl_frame_record, .caller = outer,
                                    .place = hl_make_place(HL_NO_MODULE, address));
}

static void write_rank(struct hl_writer *writer, unsigned rank, const char *map)
{
    static hl_ref frames[STACKS];
    static struct hl_mark marks[MARKS];
    uint64_t elapsed_ns = 1000ULL * PERIOD_US * MARKS;
    unsigned weight_us = PERIOD_US - PERIOD_US / 20 * (rank / 50 % 8);

    hl_ref process =
        HL_WRITE(writer, HL_RECORD_PROCESS, hl_process_record, .flags = HL_PROCESS_PRIMARY,
                 .rank = rank, .rank_count = RANKS, .pid = rank + 1, .ending = HL_ENDING_EXIT,
                 .thread_count = 1, .start_unix_ns = 1700000000ULL * 1000000000,
                 .elapsed_ns = elapsed_ns, .user_ns = 1000ULL * weight_us * COUNTS);
    hl_write_note(writer, HL_NOTE_COMMAND, "wide", sizeof "wide");
    hl_write_note(writer, HL_NOTE_PERF_MAP, map, strlen(map));
    hl_ref thread = HL_WRITE(writer, HL_RECORD_THREAD, hl_thread_record, .process = process);

    memset(frames, 0, sizeof frames);
    for (unsigned i = 0; i < COUNTS; i++) {
        unsigned stack = i % 2 ? TRUNK + i / 20 : (rank * COUNTS + i) / 2 * 7919U % STACKS;
        hl_ref frame = write_stack(writer, frames, stack);
        hl_ref count = HL_WRITE(writer, HL_RECORD_COUNT, hl_count_record, .thread = thread,
                                .frame = frame, .hits = 1, .weight = 1000ULL * weight_us);
        marks[i] = (struct hl_mark){count, (i + 1) * weight_us,
                                    (i + 1ULL) * PERIOD_US << HL_MARK_CORE_BITS | rank};
    }
    struct hl_timeline_record timeline = {0, thread, HL_RECORD_COUNT, .unit = 1000};
    hl_write_record(writer, HL_RECORD_TIMELINE, &timeline, sizeof timeline, marks, sizeof marks);
}

int main(int argc, char **argv)
{
    static char map[FUNCTIONS * 32];
    struct hl_writer writer = {.run_id = 1};
    struct hl_error error = {"usage: wide_job FILE"};

    for (int i = 0, size = 0; i < FUNCTIONS; i++)
        size += sprintf(map + size, "%x %x kernel_%d\n", FIRST_ADDRESS + i * FUNCTION_SIZE,
                        FUNCTION_SIZE, i);
    for (unsigned rank = 0; rank < RANKS; rank++)
        write_rank(&writer, rank, map);
    if (argc == 2 && hl_writer_save(&writer, argv[1], &error))
        return 0;
    hl_say("%s", error.text);
    return 1;
}

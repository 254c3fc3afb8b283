/* usage: many_ranks FOLDER COUNT PROFILE...
 * Writes the profiles of a job of COUNT ranks, each a variation on one of the real PROFILEs: other
 * counts, another host, and some samples on nearby instructions. They have no symbols. */
#include "format/reader.h"
#include "format/writer.h"

#include <libiberty/libiberty.h>
#include <stdio.h>
#include <string.h>

enum { RANKS_PER_HOST = 128, MOVED_PERCENT = 10, MOVE_BYTES = 16 };

static void vary_count(const struct hl_part *part, struct hl_count_record *count)
{
    struct hl_frame_record *frame = (void *)hl_part_record(part, count->frame);
    double factor = 0.8 + 0.4 * drand48();

    count->hits = (uint64_t)((double)count->hits * factor + drand48());
    count->hits += !count->hits;
    count->weight = (uint64_t)((double)count->weight * factor);
    if (lrand48() % 100 < MOVED_PERCENT)
        frame->place += lrand48() % MOVE_BYTES;
}

static void vary(struct hl_writer *writer, uint32_t rank, uint32_t rank_count)
{
    static struct hl_reader reader;
    const struct hl_part *part = &reader.part;
    char host[32];

    hl_writer_finish(writer);
    hl_reader_open_image(&reader, "copy", writer->bytes.at, writer->bytes.count);
    hl_reader_next(&reader);
    struct hl_process_record *process = (void *)hl_part_process(part);
    process->rank = rank;
    process->rank_count = rank_count;
    process->pid += rank;
    process->start_unix_ns += lrand48() % 10000000;
    HL_EACH(ref, part->refs[HL_RECORD_COUNT])
        vary_count(part, (void *)hl_part_record(part, *ref));
    hl_write_note(writer, HL_NOTE_HOST, host, sprintf(host, "node%05u", rank / RANKS_PER_HOST));
}

int main(int argc, char **argv)
{
    uint32_t count = argc > 3 ? strtoul(argv[2], NULL, 10) : 0;
    struct hl_error error;

    for (uint32_t rank = 0; rank < count; rank++) {
        struct hl_writer writer = {0};
        char *path = xasprintf("%s/pc_hits_%u" HL_PROFILE_SUFFIX, argv[1], rank);
        bool read = hl_write_processes_of(&writer, argv[3 + rank % (argc - 3)], &error);
        if (read)
            vary(&writer, rank, count);
        if (!read || !hl_writer_save(&writer, path, &error)) {
            hl_say("%s", error.text);
            return 1;
        }
        free(path);
        hl_writer_free(&writer);
    }
    return count ? 0 : 2;
}

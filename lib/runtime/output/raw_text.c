#include "runtime/output/raw_text.h"

#include "base/buffer.h"
#include "runtime/errand.h"
#include "runtime/os.h"
#include "runtime/output/files.h"
#include "runtime/record/describe.h"
#include "runtime/unwind/unwind.h"

#include <errno.h>

struct row {
    hl_place place;
    uint64_t hits;
};

struct table {
    const struct hl_image *image;
    const char *path;
    struct row *rows;
    size_t count;
    uint64_t hits, weight;
};

static void collect(struct table *table, size_t image_size)
{
    for (size_t at = sizeof(struct hl_header); at < image_size;) {
        const struct hl_count_record *count =
            hl_image_at(table->image, (hl_ref)(at / HL_ALIGNMENT));
        /* A stray write may have damaged the image. */
        if (!hl_tag_size(count->tag))
            break;
        at += hl_tag_size(count->tag);
        if (hl_tag_type(count->tag) != HL_RECORD_COUNT || !count->hits ||
            count->frame >= at / HL_ALIGNMENT)
            continue;
        const struct hl_frame_record *frame = hl_image_at(table->image, count->frame);
        table->rows[table->count++] = (struct row){frame->place, count->hits};
        table->hits += count->hits;
        table->weight += count->weight;
    }
}

/* Shell's sort, as qsort may call malloc. */
static void sort(struct row *rows, size_t count)
{
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1;
        for (size_t i = gap; i < count; i++) {
            struct row row = rows[i];
            size_t hole = i;
            for (; hole >= gap && rows[hole - gap].place > row.place; hole -= gap)
                rows[hole] = rows[hole - gap];
            rows[hole] = row;
        }
    }
}

static void print_title(struct hl_buffer *text, const struct table *table)
{
    const struct hl_process_record *process = hl_image_at(table->image, HL_PROCESS_REF);
    uint64_t each = table->hits ? table->weight / table->hits : process->period;

    hl_buffer_print(text, "# hotline rank %u, pid %u, %lu hits, ", process->rank, process->pid,
                    table->hits);
    if (process->flags & HL_PROCESS_EVENTS)
        hl_buffer_print(text, "%lu events per hit\n", each);
    else
        hl_buffer_print(text, "%lu.%02lu ms of CPU time per hit\n", each / HL_NS_PER_MS,
                        each % HL_NS_PER_MS / 10000);
}

static void print_module(struct hl_buffer *text, unsigned number)
{
    if (number == HL_NO_MODULE) {
        hl_buffer_print(text, "# module ??\n");
        return;
    }
    const struct hl_module_record *module = hl_module_record(number);
    hl_buffer_print(text, "# module ");
    for (const char *letter = module->path; *letter; letter++)
        hl_buffer_add(text, (unsigned char)*letter < ' ' ? "?" : letter, 1);
    for (unsigned i = 0; i < module->build_id_size; i++)
        hl_buffer_print(text, "%s%02x", i ? "" : " build-id ", module->build_id[i]);
    hl_buffer_print(text, "\n");
}

static long print_table(long fd, const void *argument)
{
    const struct table *table = argument;
    char bytes[4 * PATH_MAX];
    struct hl_buffer text = HL_BUFFER(bytes);
    uint64_t hits = 0;
    long result = 0;

    print_title(&text, table);
    for (size_t i = 0; i < table->count && result == 0; i++) {
        hl_place place = table->rows[i].place;
        if (i == 0 || hl_place_module(place) != hl_place_module(table->rows[i - 1].place))
            print_module(&text, hl_place_module(place));
        hits += table->rows[i].hits;
        if (i + 1 < table->count && table->rows[i + 1].place == place)
            continue;
        hl_buffer_print(&text, "0x%lx: %9lu %18s: %5u: %19s\n", hl_place_address(place), hits, "??",
                        0U, "??");
        hits = 0;
        if (text.length > sizeof bytes / 2) {
            result = hl_write_fully(fd, bytes, text.length);
            text = HL_BUFFER(bytes);
        }
    }
    return result ? result : hl_write_fully(fd, bytes, text.length);
}

static long write_table(void *argument)
{
    const struct table *table = argument;

    return hl_replace_file(table->path, print_table, table);
}

long hl_write_raw_text(const struct hl_image *image, const char *path)
{
    size_t size = image->size; /* a row is smaller than the record that it comes from */
    struct table table = {.image = image, .path = path, .rows = hl_map_memory(size)};

    if (!table.rows)
        return -ENOMEM;
    collect(&table, size);
    sort(table.rows, table.count);
    long result = hl_errand(write_table, &table);
    hl_unmap_memory(table.rows, size);
    return result;
}

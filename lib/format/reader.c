#include "format/reader.h"

#include "base/intern.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_SIZE = 128 << 10,
    /* A read of a running process's file can catch a record while it is being finished. */
    LIVE_ATTEMPTS = 3,
};

[[gnu::format(printf, 2, 3)]]
static bool fail(struct hl_reader *reader, const char *format, ...)
{
    char cause[256];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    reader->failed = true;
    return hl_fail(&reader->error, "%s: %s", reader->name, cause);
}

static bool fail_truncated(struct hl_reader *reader, uint64_t size)
{
    return fail(reader, "truncated: it ends at byte %" PRIu64 " of %" PRIu64 "; was the disk full?",
                size, reader->header.size);
}

/* Adds up to COUNT bytes to the window: fewer only at the end of the file. */
static bool read_more(struct hl_reader *reader, size_t count)
{
    size_t wanted = reader->window.count + count;

    HL_RESERVE(reader->window, wanted);
    while (reader->window.count < wanted) {
        ssize_t got = pread(reader->file, reader->window.at + reader->window.count,
                            wanted - reader->window.count,
                            (off_t)(reader->window_offset + reader->window.count));
        if (got == 0)
            break;
        if (got > 0)
            reader->window.count += (size_t)got;
        else if (errno != EINTR)
            return fail(reader, "%s", strerror(errno));
    }
    return true;
}

static void empty_window(struct hl_reader *reader)
{
    reader->window_offset = reader->offset;
    reader->window.count = 0;
}

/* Makes the window start at the present part, and reach about twice as far into it. */
static bool widen_window(struct hl_reader *reader)
{
    size_t behind = reader->offset - reader->window_offset;

    reader->window.count -= behind;
    memmove(reader->window.at, reader->window.at + behind, reader->window.count);
    reader->window_offset = reader->offset;

    size_t had = reader->window.count;
    size_t count = HL_MIN(HL_MAX(had, READ_SIZE), reader->end - reader->offset - had);
    if (!read_more(reader, count))
        return false;
    return reader->window.count == had + count ||
           fail_truncated(reader, reader->offset + reader->window.count);
}

/* Points the part at its bytes, and returns how many of them are at hand. */
static size_t show_bytes(struct hl_reader *reader)
{
    size_t left = reader->end - reader->offset;

    if (reader->image) {
        reader->part.bytes = reader->image + reader->offset;
        return left;
    }
    size_t behind = reader->offset - reader->window_offset;
    reader->part.bytes = reader->window.at + behind;
    return HL_MIN(left, reader->window.count - behind) / HL_ALIGNMENT * HL_ALIGNMENT;
}

static bool read_part(struct hl_reader *reader)
{
    struct hl_part *part = &reader->part;

    hl_part_reset(part);
    part->offset = reader->offset;
    for (;;) {
        const char *cause = "a record runs past the end", *found = nullptr;
        size_t available = show_bytes(reader);
        enum hl_check_result result = hl_part_check(part, available, &found);
        bool has_all = available == reader->end - reader->offset;

        if (result == HL_PART_WHOLE || (has_all && part->size == available))
            return true;
        if (result == HL_PART_DAMAGED || has_all)
            return fail(reader, "damaged at byte %" PRIu64 ": %s", part->offset + part->size,
                        result == HL_PART_DAMAGED ? found : cause);
        if (!widen_window(reader))
            return false;
    }
}

static bool read_steady_part(struct hl_reader *reader)
{
    int attempts = reader->has_file && !reader->header.checksum ? LIVE_ATTEMPTS : 1;

    for (; !read_part(reader); empty_window(reader)) {
        if (--attempts == 0)
            return false;
        reader->failed = false;
    }
    return true;
}

bool hl_reader_next(struct hl_reader *reader)
{
    if (reader->failed || reader->offset == reader->end || !read_steady_part(reader))
        return false;
    reader->offset += reader->part.size;
    if (!reader->verifying)
        return true;
    hl_checksum_add(&reader->checksum, reader->part.bytes, reader->part.size);
    return reader->offset < reader->end ||
           hl_checksum(&reader->checksum) == reader->header.checksum ||
           fail(reader, "damaged: its checksum does not match its content");
}

bool hl_reader_reread(struct hl_reader *reader, uint64_t offset, size_t size)
{
    if (reader->failed)
        return false;
    reader->verifying = false;
    reader->offset = offset;
    reader->end = offset + size;
    if (offset < reader->window_offset || offset > reader->window_offset + reader->window.count)
        empty_window(reader);
    if (reader->end <= reader->header.size && hl_reader_next(reader) && reader->part.size == size)
        return true;
    return reader->failed ? false : fail(reader, "it was replaced while it was being read");
}

static bool fail_foreign(struct hl_reader *reader)
{
    if (hl_ends_with(reader->name, ".txt"))
        return fail(reader, "not a hotline profile; that is the " HL_PROFILE_SUFFIX
                            " file beside the text");
    return fail(reader, "not a hotline profile");
}

/* The file starts with the COUNT bytes at START. */
static bool take_header(struct hl_reader *reader, const char *start, size_t count)
{
    struct hl_header *header = &reader->header;

    if (count == 0)
        return fail(reader, "empty; was the disk full?");
    if (memcmp(start, HL_MAGIC, HL_MIN(count, sizeof header->magic)) != 0)
        return fail_foreign(reader);
    if (count < sizeof *header)
        return fail(reader, "truncated: it ends at byte %zu, inside its header", count);
    memcpy(header, start, sizeof *header);
    if (header->version > HL_FORMAT_VERSION)
        return fail(reader,
                    "its format, version %" PRIu32 ", is newer than this hotline, which reads "
                    "version %d; use a newer one",
                    header->version, HL_FORMAT_VERSION);
    if (header->version == 0 || header->size < sizeof *header || header->size % HL_ALIGNMENT ||
        header->size > INT64_MAX)
        return fail(reader, "damaged: its header is impossible");
    reader->offset = sizeof *header;
    reader->end = header->size;
    reader->verifying = header->checksum != 0;
    return true;
}

static bool check_size(struct hl_reader *reader, uint64_t size)
{
    if (size < reader->header.size)
        return fail_truncated(reader, size);
    if (size > reader->header.size && reader->header.checksum)
        return fail(reader,
                    "damaged: %" PRIu64 " bytes follow its end; `hotline merge` joins profiles",
                    size - reader->header.size);
    return true;
}

static void start_over(struct hl_reader *reader, const char *name)
{
    if (reader->has_file)
        close(reader->file);
    reader->name = name;
    reader->failed = reader->has_file = false;
    reader->image = nullptr;
    reader->offset = reader->end = 0;
    reader->checksum = (struct hl_checksum){};
    empty_window(reader);
}

bool hl_reader_open(struct hl_reader *reader, const char *path)
{
    struct stat status;

    start_over(reader, path);
    /* Without O_NONBLOCK a FIFO would wait for a writer. */
    reader->file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    reader->has_file = reader->file >= 0;
    if (!reader->has_file || fstat(reader->file, &status) != 0)
        return fail(reader, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(reader, "not a hotline profile: it is not a regular file");
    if (!read_more(reader, HL_MIN(status.st_size, READ_SIZE)) ||
        !take_header(reader, reader->window.at, reader->window.count))
        return false;
    /* A live file may have grown since it was measured. */
    if ((uint64_t)status.st_size < reader->header.size && fstat(reader->file, &status) != 0)
        return fail(reader, "%s", strerror(errno));
    return check_size(reader, (uint64_t)status.st_size);
}

bool hl_reader_open_image(struct hl_reader *reader, const char *name, const void *bytes,
                          size_t size)
{
    start_over(reader, name);
    reader->image = bytes;
    return take_header(reader, bytes, size) && check_size(reader, size);
}

void hl_reader_free(struct hl_reader *reader)
{
    start_over(reader, nullptr);
    free(reader->window.at);
    hl_part_free(&reader->part);
    *reader = (struct hl_reader){};
}

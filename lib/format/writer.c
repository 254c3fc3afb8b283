#include "format/writer.h"

#include "base/output.h"
#include "format/reader.h"

#include <string.h>

/* Returns SIZE more bytes, zeroed; the first call leaves room for the header before them. */
static char *append(struct hl_writer *writer, size_t size)
{
    size_t offset = HL_MAX(writer->bytes.count, sizeof(struct hl_header));

    HL_RESERVE(writer->bytes, offset + size);
    writer->bytes.count = offset + size;
    return memset(writer->bytes.at + offset, 0, size);
}

/* Returns the record, which has ROOM zeroed bytes after FIXED. */
static char *append_record(struct hl_writer *writer, enum hl_record_type type, const void *fixed,
                           size_t fixed_size, size_t room)
{
    hl_tag tag = hl_make_tag(type, fixed_size + room);
    char *record = append(writer, hl_tag_size(tag));

    memcpy(record, fixed, fixed_size);
    memcpy(record, &tag, sizeof tag);
    if (type == HL_RECORD_PROCESS)
        writer->part_offset = (size_t)(record - writer->bytes.at);
    return record;
}

hl_ref hl_write_record(struct hl_writer *writer, enum hl_record_type type, const void *fixed,
                       size_t fixed_size, const void *tail, size_t tail_size)
{
    char *record = append_record(writer, type, fixed, fixed_size, tail_size);

    if (tail_size)
        memcpy(record + fixed_size, tail, tail_size);
    return HL_FIRST_REF + (size_t)(record - writer->bytes.at - writer->part_offset) / HL_ALIGNMENT;
}

void hl_write_note(struct hl_writer *writer, enum hl_note_key key, const void *bytes, size_t size)
{
    struct hl_note_record note = {.process = HL_FIRST_REF, .key = key, .size = size};

    memcpy(append_record(writer, HL_RECORD_NOTE, &note, sizeof note, size + 1) + sizeof note, bytes,
           size);
}

void hl_write_module(struct hl_writer *writer, const struct hl_module_record *module,
                     const char *path)
{
    hl_write_record(writer, HL_RECORD_MODULE, module, sizeof *module, path, strlen(path) + 1);
}

hl_ref hl_write_region(struct hl_writer *writer, hl_ref parent, const char *name)
{
    struct hl_region_record region = {.parent = parent};

    return hl_write_record(writer, HL_RECORD_REGION, &region, sizeof region, name,
                           strlen(name) + 1);
}

void hl_write_symbols(const void *payload, size_t size, void *writer)
{
    struct hl_symbols_record symbols = {.size = size};

    /* Without its payload, a module is looked up in its binary again. */
    if (size <= HL_MAX_RECORD_SIZE - sizeof symbols)
        hl_write_record(writer, HL_RECORD_SYMBOLS, &symbols, sizeof symbols, payload, size);
}

void hl_write_part(struct hl_writer *writer, const struct hl_part *part)
{
    memcpy(append(writer, part->size), part->bytes, part->size);
    writer->part_offset = writer->bytes.count - part->size;
}

bool hl_write_processes_of(struct hl_writer *writer, const char *path, struct hl_error *error)
{
    struct hl_reader reader = {};

    hl_reader_open(&reader, path);
    while (hl_reader_next(&reader))
        if (hl_part_process(&reader.part))
            hl_write_part(writer, &reader.part);
    writer->run_id = reader.header.run_id;
    bool read = !reader.failed || hl_fail(error, "%s", reader.error.text);
    hl_reader_free(&reader);
    return read;
}

struct hl_header hl_make_header(uint64_t run_id, uint64_t size, const struct hl_checksum *records)
{
    struct hl_header header = {.version = HL_FORMAT_VERSION,
                               .size = size,
                               .checksum = hl_checksum(records),
                               .run_id = run_id};

    memcpy(header.magic, HL_MAGIC, sizeof header.magic);
    return header;
}

void hl_writer_finish(struct hl_writer *writer)
{
    struct hl_checksum checksum = {};
    struct hl_header header;

    append(writer, 0);
    hl_checksum_add(&checksum, writer->bytes.at + sizeof header,
                    writer->bytes.count - sizeof header);
    header = hl_make_header(writer->run_id, writer->bytes.count, &checksum);
    memcpy(writer->bytes.at, &header, sizeof header);
}

bool hl_writer_save(struct hl_writer *writer, const char *path, struct hl_error *error)
{
    hl_writer_finish(writer);
    return hl_write_file(path, writer->bytes.at, writer->bytes.count, error);
}

void hl_writer_free(struct hl_writer *writer)
{
    free(writer->bytes.at);
    *writer = (struct hl_writer){};
}

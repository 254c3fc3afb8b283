#include "symbols/payload.h"

#include <string.h>
#include <zlib.h>

/* Twice as fast as zlib's default, for files a tenth larger. */
enum { COMPRESSION_LEVEL = 2 };

struct writer {
    struct hl_payload bytes;
    struct hl_map string_numbers, function_numbers;
};

static void put_bytes(struct writer *writer, const void *bytes, size_t size)
{
    HL_RESERVE(writer->bytes, writer->bytes.count + size);
    memcpy(writer->bytes.at + writer->bytes.count, bytes, size);
    writer->bytes.count += size;
}

static void put_number(struct writer *writer, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        HL_PUSH(writer->bytes, number | 0x80);
    HL_PUSH(writer->bytes, number);
}

static void put_difference(struct writer *writer, uint64_t value, uint64_t before)
{
    uint64_t difference = value - before;
    put_number(writer, difference << 1 ^ -(difference >> 63));
}

static void put_text(struct writer *writer, const char *text)
{
    put_bytes(writer, text, strlen(text) + 1);
}

/* Writes ITEM's number. Returns true if it is new, so that its content must follow. */
static bool put_reference(struct writer *writer, struct hl_map *numbers, const void *item)
{
    hl_id *number = hl_map_slot(numbers, (uintptr_t)item, 0);
    bool is_new = *number == HL_NONE;

    if (is_new)
        *number = numbers->count;
    put_number(writer, *number);
    return is_new;
}

static void put_string(struct writer *writer, const char *string)
{
    if (!string)
        put_number(writer, 0);
    else if (put_reference(writer, &writer->string_numbers, string))
        put_text(writer, string);
}

static void put_function(struct writer *writer, const struct hl_function *function)
{
    if (!put_reference(writer, &writer->function_numbers, function))
        return;
    put_string(writer, function->name);
    put_string(writer, function->short_name);
    put_string(writer, function->linkage_name);
    put_string(writer, function->file);
    put_number(writer, function->line);
    put_number(writer, function->named);
}

static void put_location(struct writer *writer, const struct hl_entry *entry,
                         const struct hl_location *before)
{
    const struct hl_location *location = &entry->location;

    put_difference(writer, location->address, before->address);
    put_difference(writer, location->function_start, before->function_start);
    put_number(writer, location->function_size);
    put_number(writer, entry->state);
    put_number(writer, location->arithmetic.floating * HL_PAYLOAD_FLOATING |
                           location->spinning * HL_PAYLOAD_SPINNING);
    put_number(writer, location->arithmetic.vector_bits);
    put_string(writer, location->callee);
    put_number(writer, location->depth);
    for (size_t i = 0; i < location->depth; i++) {
        put_function(writer, location->frames[i].function);
        put_string(writer, location->frames[i].file);
        put_number(writer, location->frames[i].line);
    }
}

static void put_locations(struct writer *writer, struct hl_entries entries)
{
    const struct hl_location *before = &(struct hl_location){};
    size_t count = 0;

    HL_EACH(entry, entries)
        count += (*entry)->state != HL_SYMBOLS_MISSING;
    put_number(writer, count);
    HL_EACH(entry, entries)
        if ((*entry)->state != HL_SYMBOLS_MISSING) {
            put_location(writer, *entry, before);
            before = &(*entry)->location;
        }
}

static void put_body(struct writer *writer, const struct hl_body *body)
{
    struct hl_row before = {.address = body->start};

    put_number(writer, body->start);
    put_number(writer, body->size);
    put_bytes(writer, body->bytes, body->size);
    put_number(writer, body->row_count);
    for (size_t i = 0; i < body->row_count; before = body->rows[i++]) {
        put_number(writer, body->rows[i].address - before.address);
        put_string(writer, body->rows[i].file);
        put_difference(writer, body->rows[i].line, before.line);
    }
    put_number(writer, body->label_count);
    for (size_t i = 0; i < body->label_count; i++) {
        put_number(writer, body->labels[i].address - (i ? body->labels[i - 1].address : 0));
        put_string(writer, body->labels[i].name);
    }
}

static void put_source(struct writer *writer, const struct hl_source *source)
{
    unsigned before = 0;

    put_string(writer, source->file);
    put_number(writer, source->size);
    put_number(writer, source->crc);
    put_number(writer, source->suspect);
    put_number(writer, source->saved_lines.count);
    HL_EACH(line, source->saved_lines) {
        put_difference(writer, line->number, before);
        put_text(writer, line->text);
        before = line->number;
    }
}

static void put_sources(struct writer *writer, const struct hl_symbols *symbols)
{
    size_t count = 0;

    HL_EACH(source, symbols->sources)
        count += (*source)->saved;
    put_number(writer, count);
    HL_EACH(source, symbols->sources)
        if ((*source)->saved)
            put_source(writer, *source);
}

static struct hl_payload wrap(const struct hl_symbols *symbols, struct hl_payload content,
                              int level)
{
    struct writer writer = {};
    uLongf size = compressBound(content.count);

    put_number(&writer, HL_PAYLOAD_VERSION);
    put_number(&writer, content.count);
    HL_RESERVE(writer.bytes, writer.bytes.count + size);
    bool fits = content.count <= HL_MAX_PAYLOAD_CONTENT &&
                compress2(writer.bytes.at + writer.bytes.count, &size, content.at, content.count,
                          level) == Z_OK &&
                writer.bytes.count + size <= HL_MAX_RECORD_SIZE - sizeof(struct hl_symbols_record);
    if (!fits)
        hl_say("the names of %s are too many to keep in a profile", symbols->identity.path);
    writer.bytes.count = fits ? writer.bytes.count + size : 0;
    return writer.bytes;
}

struct hl_payload hl_write_payload(const struct hl_symbols *symbols, struct hl_entries entries,
                                   struct hl_bodies bodies, enum hl_payload_use use)
{
    struct writer writer = {};

    put_text(&writer, symbols->key);
    put_number(&writer, symbols->state);
    put_locations(&writer, entries);
    put_number(&writer, bodies.count);
    HL_EACH(body, bodies)
        put_body(&writer, *body);
    if (use == HL_PAYLOAD_LASTING)
        put_sources(&writer, symbols);
    else
        put_number(&writer, 0);

    struct hl_payload payload = wrap(
        symbols, writer.bytes, use == HL_PAYLOAD_LASTING ? COMPRESSION_LEVEL : Z_NO_COMPRESSION);
    free(writer.bytes.at);
    hl_map_free(&writer.string_numbers);
    hl_map_free(&writer.function_numbers);
    return payload;
}

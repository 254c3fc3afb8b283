/* A payload is read twice: once to check it, and once to store it. */
#include "symbols/payload.h"

#include <libiberty/libiberty.h>
#include <limits.h>
#include <string.h>
#include <zlib.h>

enum { BEST_ZLIB_RATIO = 1032 };

struct reader {
    const uint8_t *at, *end;
    bool damaged;              /* from then on, everything reads as 0 or empty */
    struct hl_symbols *target; /* nullptr while checking */
    bool only_wanted;
    HL_VECTOR(const char *) strings;
    HL_VECTOR(const struct hl_function *) functions;
};

static bool require(struct reader *reader, bool condition)
{
    if (!condition) {
        reader->damaged = true;
        reader->at = reader->end;
    }
    return !reader->damaged;
}

static bool is_storing(const struct reader *reader)
{
    return reader->target && !reader->damaged;
}

static uint64_t get_number(struct reader *reader, uint64_t most)
{
    uint64_t number = 0;

    for (unsigned shift = 0; require(reader, reader->at < reader->end && shift < 64); shift += 7) {
        uint8_t byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return require(reader, number <= most) ? number : 0;
    }
    return 0;
}

/* Of items that take at least a byte each. */
static size_t get_count(struct reader *reader)
{
    size_t count = get_number(reader, SIZE_MAX);
    return require(reader, count <= (size_t)(reader->end - reader->at)) ? count : 0;
}

static uint64_t get_difference(struct reader *reader, uint64_t before)
{
    uint64_t number = get_number(reader, UINT64_MAX);
    return before + (number >> 1 ^ -(number & 1));
}

static const char *get_text(struct reader *reader)
{
    const uint8_t *text = reader->at, *nul = memchr(text, '\0', reader->end - text);

    if (!require(reader, nul))
        return "";
    reader->at = nul + 1;
    return (const char *)text;
}

static const char *get_string(struct reader *reader)
{
    size_t number = get_number(reader, reader->strings.count + 1);

    if (number > reader->strings.count) {
        const char *text = get_text(reader);
        HL_PUSH(reader->strings, reader->target ? hl_intern(&reader->target->strings, text) : text);
    }
    return number ? reader->strings.at[number - 1] : nullptr;
}

static const char *get_name(struct reader *reader)
{
    const char *name = get_string(reader);

    require(reader, name);
    return name;
}

static const struct hl_function *get_function(struct reader *reader)
{
    size_t number = get_number(reader, reader->functions.count + 1);

    if (number > reader->functions.count) {
        struct hl_function function;
        function.name = get_name(reader);
        function.short_name = get_name(reader);
        function.linkage_name = get_name(reader);
        function.file = get_string(reader);
        function.line = get_number(reader, UINT_MAX);
        function.named = get_number(reader, 1);
        HL_PUSH(reader->functions,
                is_storing(reader) ? hl_store_function(reader->target, &function) : nullptr);
    }
    return require(reader, number) ? reader->functions.at[number - 1] : nullptr;
}

/* ENTRY holds the previous location on the way in. */
static void get_location(struct reader *reader, struct hl_entry *entry)
{
    struct hl_source_frame frames[HL_MAX_INLINE_DEPTH];
    struct hl_location *location = &entry->location;

    location->address = get_difference(reader, location->address);
    location->function_start = get_difference(reader, location->function_start);
    location->function_size = get_number(reader, UINT64_MAX - location->function_start);
    entry->state = get_number(reader, HL_SYMBOLS_LINES);
    unsigned flags = get_number(reader, UINT_MAX);
    location->spinning = flags & HL_PAYLOAD_SPINNING;
    location->arithmetic.floating = flags & HL_PAYLOAD_FLOATING;
    location->arithmetic.vector_bits = get_number(reader, UINT16_MAX);
    location->callee = get_string(reader);
    location->depth = get_number(reader, HL_MAX_INLINE_DEPTH);
    require(reader, location->depth > 0 && entry->state != HL_SYMBOLS_MISSING &&
                        (!location->function_size ||
                         location->address - location->function_start < location->function_size));
    for (size_t i = 0; i < location->depth; i++) {
        frames[i].function = get_function(reader);
        frames[i].file = get_string(reader);
        frames[i].line = get_number(reader, UINT_MAX);
    }
    location->frames = frames;
    if (is_storing(reader) &&
        (!reader->only_wanted || hl_store_find_entry(reader->target, location->address)))
        hl_store_answer(reader->target, entry);
    location->frames = nullptr;
}

static void get_body(struct reader *reader)
{
    HL_VECTOR(struct hl_row) rows = {};
    HL_VECTOR(struct hl_label) labels = {};
    struct hl_body body = {.start = get_number(reader, UINT64_MAX - HL_MAX_CODE_SIZE)};
    struct hl_row row = {.address = body.start};
    struct hl_label label = {};

    body.size = get_count(reader);
    body.bytes = reader->at;
    reader->at += body.size;
    require(reader, body.size > 0 && body.size <= HL_MAX_CODE_SIZE);
    for (size_t left = get_number(reader, body.size); left && !reader->damaged; left--) {
        row.address += get_number(reader, body.start + body.size - row.address);
        row.file = get_string(reader);
        row.line = get_difference(reader, row.line);
        HL_PUSH(rows, row);
    }
    for (size_t left = get_number(reader, body.size); left && !reader->damaged; left--) {
        label.address += get_number(reader, UINT64_MAX - label.address);
        label.name = get_name(reader);
        HL_PUSH(labels, label);
    }
    body.rows = rows.at;
    body.row_count = rows.count;
    body.labels = labels.at;
    body.label_count = labels.count;
    if (is_storing(reader))
        hl_store_body(reader->target, &body);
    free(rows.at);
    free(labels.at);
}

static void get_source(struct reader *reader)
{
    const char *file = get_name(reader);
    uint64_t size = get_number(reader, UINT64_MAX);
    uint32_t crc = get_number(reader, UINT32_MAX);
    bool suspect = get_number(reader, 1);
    struct hl_source *source = is_storing(reader) ? hl_store_source(reader->target, file) : nullptr;

    if (source && !source->saved) {
        source->saved = true;
        source->size = size;
        source->crc = crc;
        source->suspect = suspect;
    }
    unsigned number = 0;
    for (size_t left = get_count(reader); left && !reader->damaged; left--) {
        number = get_difference(reader, number);
        const char *text = get_text(reader);
        /* Lines from two versions of a file must not mix. */
        if (source && source->size == size && source->crc == crc)
            hl_store_source_line(reader->target, source, number, text);
    }
}

/* Stores the content in RESOLVER, unless that is nullptr. Returns whether it is sound. */
static bool get_content(const uint8_t *content, size_t size, struct hl_resolver *resolver,
                        bool only_wanted)
{
    struct reader reader = {.at = content, .end = content + size, .only_wanted = only_wanted};
    const char *key = get_text(&reader);
    enum hl_module_state state = get_number(&reader, HL_SYMBOLS_LINES);
    struct hl_entry entry = {};

    if (resolver) {
        reader.target = hl_store_module(resolver, key);
        reader.target->state = HL_MAX(reader.target->state, state);
    }
    for (size_t left = get_count(&reader); left && !reader.damaged; left--)
        get_location(&reader, &entry);
    for (size_t left = get_count(&reader); left && !reader.damaged; left--)
        get_body(&reader);
    for (size_t left = get_count(&reader); left && !reader.damaged; left--)
        get_source(&reader);
    free(reader.strings.at);
    free(reader.functions.at);
    return !reader.damaged;
}

bool hl_read_payload(struct hl_resolver *resolver, const void *bytes, size_t size, bool only_wanted,
                     struct hl_error *error)
{
    struct reader reader = {.at = bytes, .end = (const uint8_t *)bytes + size};
    if (get_number(&reader, UINT64_MAX) > HL_PAYLOAD_VERSION)
        return hl_fail(error, "its symbols were written by a newer hotline");
    size_t expected = get_number(&reader, HL_MIN(HL_MAX_PAYLOAD_CONTENT, size * BEST_ZLIB_RATIO));
    uint8_t *content = xmalloc(expected);
    uLongf content_size = expected;
    bool sound = uncompress(content, &content_size, reader.at, reader.end - reader.at) == Z_OK &&
                 content_size == expected && get_content(content, content_size, nullptr, false);
    if (sound)
        get_content(content, content_size, resolver, only_wanted);
    free(content);
    return sound || hl_fail(error, "its symbols are damaged");
}

bool hl_resolver_add_payload(struct hl_resolver *resolver, const void *bytes, size_t size,
                             struct hl_error *error)
{
    uint64_t hash = hl_hash_bytes(bytes, size);

    if (hl_map_get(&resolver->payloads_seen, hash, size) == HL_NONE &&
        !hl_read_payload(resolver, bytes, size, false, error))
        return false;
    *hl_map_slot(&resolver->payloads_seen, hash, size) = 0;
    return true;
}

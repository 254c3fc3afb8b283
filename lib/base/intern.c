#include "base/intern.h"

#include <libiberty/libiberty.h>
#include <stdarg.h>
#include <string.h>

uint64_t hl_hash_bytes(const void *bytes, size_t size)
{
    const char *at = bytes;
    uint64_t hash = size, words[2];

    for (; size >= sizeof words; at += sizeof words, size -= sizeof words) {
        memcpy(words, at, sizeof words);
        hash = (hash << 23 | hash >> 41) * 5 + hl_hash_pair(words[0], words[1]);
    }
    memset(words, 0, sizeof words);
    if (size)
        memcpy(words, at, size);
    return hl_hash_pair(words[0] ^ hash, words[1]);
}

hl_id hl_intern_id(struct hl_strings *strings, const void *bytes, size_t size)
{
    /* Strings of one size whose hashes collide move on to the next hash. */
    for (uint64_t hash = hl_hash_bytes(bytes, size);; hash++) {
        hl_id *id = hl_map_slot(&strings->ids, hash, size);
        if (*id == HL_NONE) {
            *id = strings->texts.count;
            HL_PUSH(strings->texts, xmemdup(size ? bytes : "", size, size + 1));
            return *id;
        }
        if (!size || memcmp(strings->texts.at[*id], bytes, size) == 0)
            return *id;
    }
}

const char *hl_intern_bytes(struct hl_strings *strings, const void *bytes, size_t size)
{
    hl_id id = hl_intern_id(strings, bytes, size);
    return strings->texts.at[id];
}

const char *hl_intern(struct hl_strings *strings, const char *text)
{
    return text ? hl_intern_bytes(strings, text, strlen(text)) : nullptr;
}

const char *hl_intern_format(struct hl_strings *strings, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);

    return hl_intern_and_free(strings, text);
}

void hl_strings_free(struct hl_strings *strings)
{
    HL_EACH(text, strings->texts)
        free(*text);
    free(strings->texts.at);
    hl_map_free(&strings->ids);
    *strings = (struct hl_strings){};
}

const char *hl_intern_and_free(struct hl_strings *strings, char *text)
{
    const char *kept = hl_intern(strings, text);

    free(text);
    return kept;
}

#include "views/utf8.h"

#include <libiberty/libiberty.h>
#include <string.h>

int32_t hl_utf8_decode(const char *text, size_t *size)
{
    static const int32_t lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;

    *size = 1;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return HL_NOT_UTF8;
    size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    int32_t code = bytes[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return HL_NOT_UTF8;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    if (code < lowest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return HL_NOT_UTF8;
    *size = length;
    return code;
}

char *hl_utf8_repaired(const char *text)
{
    static const char replacement[] = "\xef\xbf\xbd";
    char *copy = xmalloc(strlen(text) * strlen(replacement) + 1), *end = copy;

    for (size_t size; *text; text += size)
        end = hl_utf8_decode(text, &size) == HL_NOT_UTF8 ? stpcpy(end, replacement)
                                                         : mempcpy(end, text, size);
    *end = '\0';
    return copy;
}

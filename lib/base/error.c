#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool hl_fail(struct hl_error *error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

void hl_say(const char *format, ...)
{
    char line[4000];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* Paths and names pass through here, and must not steer the terminal or fake a line. */
    for (unsigned char *byte = (unsigned char *)line; *byte; byte++) {
        if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] < 0xa0) /* the C1 controls in UTF-8 */
            byte[0] = byte[1] = '?';
        else if (*byte < ' ' || *byte == 0x7f)
            *byte = '?';
    }
    fprintf(stderr, "hotline: %s\n", line);
}

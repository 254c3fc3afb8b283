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
    fprintf(stderr, "hotline: %s\n", line);
}

/* These take the place of libiberty's, which size their buffer with a parser of their own that
 * loses its place at a %zu, and then crashes. */
#include <libiberty/libiberty.h>
#include <stdio.h>

char *xvasprintf(const char *format, va_list arguments)
{
    char *text;

    if (vasprintf(&text, format, arguments) < 0)
        xmalloc_failed(0);
    return text;
}

char *xasprintf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}

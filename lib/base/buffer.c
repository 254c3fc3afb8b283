#include "base/buffer.h"

#include <stdint.h>
#include <string.h>

struct conversion {
    bool left_aligned, zero_padded, is_long;
    size_t width, precision;
};

struct hl_buffer hl_buffer_over(char *text, size_t size)
{
    text[0] = '\0';
    return (struct hl_buffer){.text = text, .size = size};
}

void hl_buffer_add(struct hl_buffer *buffer, const char *bytes, size_t count)
{
    size_t room = buffer->size - 1 - buffer->length;

    if (count > room) {
        count = room;
        buffer->overflowed = true;
    }
    memcpy(buffer->text + buffer->length, bytes, count);
    buffer->length += count;
    buffer->text[buffer->length] = '\0';
}

static void add_padded(struct hl_buffer *buffer, const struct conversion *how, const char *bytes,
                       size_t count)
{
    if (how->left_aligned)
        hl_buffer_add(buffer, bytes, count);
    for (size_t i = count; i < how->width && !buffer->overflowed; i++)
        hl_buffer_add(buffer, how->zero_padded ? "0" : " ", 1);
    if (!how->left_aligned)
        hl_buffer_add(buffer, bytes, count);
}

static void add_number(struct hl_buffer *buffer, const struct conversion *how, uint64_t magnitude,
                       unsigned base, bool negative)
{
    char digits[24], *end = digits + sizeof digits, *first = end;

    do
        *--first = "0123456789abcdef"[magnitude % base];
    while (magnitude /= base);
    if (negative)
        *--first = '-';
    add_padded(buffer, how, first, (size_t)(end - first));
}

static size_t read_size(const char **format, va_list *arguments)
{
    size_t size = 0;

    if (**format == '*') {
        ++*format;
        return (size_t)va_arg(*arguments, int);
    }
    while (**format >= '0' && **format <= '9')
        size = size * 10 + (size_t)(*(*format)++ - '0');
    return size;
}

static struct conversion read_conversion(const char **format, va_list *arguments)
{
    struct conversion how = {.precision = SIZE_MAX};

    *format += how.left_aligned = **format == '-';
    *format += how.zero_padded = **format == '0';
    how.width = read_size(format, arguments);
    if (**format == '.') {
        ++*format;
        how.precision = read_size(format, arguments);
    }
    *format += how.is_long = **format == 'l' || **format == 'z';
    return how;
}

static void convert(struct hl_buffer *buffer, const char **format, va_list *arguments)
{
    struct conversion how = read_conversion(format, arguments);
    char kind = *(*format)++;

    if (kind == 's') {
        const char *text = va_arg(*arguments, const char *);
        add_padded(buffer, &how, text, strnlen(text, how.precision));
    } else if (kind == 'd') {
        long value = how.is_long ? va_arg(*arguments, long) : va_arg(*arguments, int);
        add_number(buffer, &how, value < 0 ? -(uint64_t)value : (uint64_t)value, 10, value < 0);
    } else if (kind == 'u' || kind == 'x') {
        uint64_t value =
            how.is_long ? va_arg(*arguments, unsigned long) : va_arg(*arguments, unsigned);
        add_number(buffer, &how, value, kind == 'x' ? 16 : 10, false);
    } else {
        char letter = (char)(kind == 'c' ? va_arg(*arguments, int) : kind);
        add_padded(buffer, &how, &letter, 1);
    }
}

void hl_buffer_vprint(struct hl_buffer *buffer, const char *format, va_list arguments)
{
    va_list rest;

    va_copy(rest, arguments);
    while (*format) {
        if (*format++ == '%')
            convert(buffer, &format, &rest);
        else
            hl_buffer_add(buffer, format - 1, 1);
    }
    va_end(rest);
}

void hl_buffer_print(struct hl_buffer *buffer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    hl_buffer_vprint(buffer, format, arguments);
    va_end(arguments);
}

bool hl_print_to(char *text, size_t size, const char *format, ...)
{
    struct hl_buffer buffer = hl_buffer_over(text, size);
    va_list arguments;

    va_start(arguments, format);
    hl_buffer_vprint(&buffer, format, arguments);
    va_end(arguments);
    return !buffer.overflowed;
}

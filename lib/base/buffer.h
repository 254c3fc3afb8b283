/* Builds text in a fixed array, without stdio or malloc. Signal-safe; the runtime links it too. */
#ifndef HL_BASE_BUFFER_H
#define HL_BASE_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* The text always ends in a NUL. What does not fit is dropped, and noted in `overflowed`. */
struct hl_buffer {
    char *text;
    size_t size, length;
    bool overflowed;
};

/* An empty buffer over TEXT, which has room for SIZE > 0 bytes. */
struct hl_buffer hl_buffer_over(char *text, size_t size);
#define HL_BUFFER(array) hl_buffer_over(array, sizeof(array))

void hl_buffer_add(struct hl_buffer *buffer, const char *bytes, size_t count);

/* A small printf: %s, %c, %d, %u, %x and %%, with the flags 0 and -, a width, a precision for %s
 * (either may be *), and the sizes l and z. */
void hl_buffer_print(struct hl_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void hl_buffer_vprint(struct hl_buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Prints into TEXT from its start. Returns false if the result was cut short. */
bool hl_print_to(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif

/* How the command's libraries say what went wrong. */
#ifndef HL_BASE_ERROR_H
#define HL_BASE_ERROR_H

#include <stdbool.h>

/* Names the file, the cause and, where there is one, the remedy. No prefix and no newline. */
struct hl_error {
    char text[1024];
};

/* Fills in ERROR and returns false, so that a failure reads `return hl_fail(error, ...)`. */
bool hl_fail(struct hl_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints "hotline: ...", as one line, on stderr. */
void hl_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif

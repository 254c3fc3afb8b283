/* How the command's libraries say what went wrong. */
#ifndef HL_BASE_ERROR_H
#define HL_BASE_ERROR_H

/* Names the file, the cause and, where there is one, the remedy. No prefix and no newline. */
struct hl_error {
    char text[1024];
};

/* Fills in ERROR and returns false, so that a failure reads `return hl_fail(error, ...)`. */
[[gnu::format(printf, 2, 3)]]
bool hl_fail(struct hl_error *error, const char *format, ...);

/* Prints "hotline: ...", as one line, on stderr. */
[[gnu::format(printf, 1, 2)]]
void hl_say(const char *format, ...);

#endif

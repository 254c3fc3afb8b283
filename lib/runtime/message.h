/* The runtime's words to the user. They go only to the stderr that the process started with: once
 * descriptor 2 is another file, nothing is written. Signal-safe. */
#ifndef HL_RUNTIME_MESSAGE_H
#define HL_RUNTIME_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>

/* Call before the first message. */
void hl_remember_stderr(void);

bool hl_stderr_is_original(void);

/* Writes whole lines, so that they do not mix with other ranks'. Gives up on a reader that is
 * stuck. */
void hl_write_stderr(const char *lines, size_t size);

/* One line, "hotline: ...", in the formats of base/buffer.h. Control characters become '?'. */
void hl_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As hl_warn, but only under VERBOSE. */
void hl_verbose(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As hl_warn, but only the first time: whatever goes wrong with the output costs one line. */
void hl_warn_about_output(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says that someone else has printed that line. */
void hl_note_output_warning(void);

/* What a system call's result, -errno, means. */
const char *hl_cause_of(long result);

#endif

/* Catches what a view prints. Includes cmocka. */
#ifndef HL_TESTS_CAPTURE_H
#define HL_TESTS_CAPTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

struct capture {
    FILE *stream;
    char *text;
    size_t size;
};

static inline FILE *capture_start(struct capture *capture)
{
    return capture->stream = open_memstream(&capture->text, &capture->size);
}

/* The caller frees the text. */
static inline char *capture_end(struct capture *capture)
{
    fclose(capture->stream);
    return capture->text;
}

static inline void assert_captured(struct capture *capture, const char *expected)
{
    assert_string_equal(capture_end(capture), expected);
    free(capture->text);
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not in:\n%s", part, text);
}

#endif

/* Names and paths are bytes; screens and JSON want characters. */
#ifndef HL_VIEWS_UTF8_H
#define HL_VIEWS_UTF8_H

#include <stddef.h>
#include <stdint.h>

enum { HL_NOT_UTF8 = -1 };

/* Returns the code point at TEXT, or HL_NOT_UTF8 for one stray byte, and its SIZE in bytes. */
int32_t hl_utf8_decode(const char *text, size_t *size);

/* A copy of TEXT with U+FFFD for each stray byte. The caller frees it. */
char *hl_utf8_repaired(const char *text);

#endif

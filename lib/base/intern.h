/* A pool that keeps one copy of each string, so that equal strings are equal pointers. A zeroed
 * pool is empty. */
#ifndef HL_BASE_INTERN_H
#define HL_BASE_INTERN_H

#include "base/map.h"
#include "base/vector.h"

struct hl_strings {
    HL_VECTOR(char *) texts; /* by id, in order of arrival */
    struct hl_map ids;
};

/* Returns the id of the pool's copy of BYTES. A copy is aligned for any type, is followed by a NUL
 * and lasts as long as the pool. */
hl_id hl_intern_id(struct hl_strings *strings, const void *bytes, size_t size);

/* These return the copy itself. hl_intern takes nullptr to nullptr. */
const char *hl_intern(struct hl_strings *strings, const char *text);
const char *hl_intern_bytes(struct hl_strings *strings, const void *bytes, size_t size);
[[gnu::format(printf, 2, 3)]]
const char *hl_intern_format(struct hl_strings *strings, const char *format, ...);

/* Leaves the pool empty. */
void hl_strings_free(struct hl_strings *strings);

/* The same as hl_intern, and frees TEXT. */
const char *hl_intern_and_free(struct hl_strings *strings, char *text);

uint64_t hl_hash_bytes(const void *bytes, size_t size);

#endif

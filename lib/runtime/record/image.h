/* A .hotline file in the making: memory to which any thread appends records, at any moment.
 * Everything here is signal-safe and takes no lock. */
#ifndef HL_RUNTIME_IMAGE_H
#define HL_RUNTIME_IMAGE_H

#include "format/profile.h"

#include <stdatomic.h>
#include <stdbool.h>

struct hl_image {
    char *bytes;
    size_t capacity;
    _Atomic size_t size;
    /* For an image that is a mapped file: how much of it may be touched, how much of that a reader
     * of the file sees, and what to call before the end is reached. Otherwise the capacity. */
    _Atomic size_t usable_size, visible_size;
    void (*grow)(size_t needed_size);
    struct hl_image_index *index;
};

/* Makes an empty image. Only what is used of CAPACITY takes memory. Returns false without memory.
 */
bool hl_image_open(struct hl_image *image, size_t capacity, uint64_t run_id);
void hl_image_close(struct hl_image *image);

static inline void *hl_image_at(const struct hl_image *image, hl_ref ref)
{
    return image->bytes + (size_t)ref * HL_ALIGNMENT;
}

/* Makes room for a zeroed record of SIZE bytes, which readers skip until it is committed.
 * The caller leaves its tag alone. Returns NULL if the image is full. */
void *hl_image_reserve(struct hl_image *image, size_t size);
hl_ref hl_image_commit(struct hl_image *image, void *record, enum hl_record_type type);

/* Appends a copy of the first SIZE bytes of RECORD, whose tag gives the full size; the rest is
 * zeroed. Returns 0 if the image is full. */
hl_ref hl_image_append(struct hl_image *image, const void *record, size_t size);

/* Finds the record that starts with the KEY_SIZE bytes of KEY, tag included. If there is none and
 * the image is smaller than SIZE_LIMIT, it appends one; otherwise it returns 0.
 * KEY is aligned; KEY_SIZE is a multiple of HL_ALIGNMENT, and at least 16. */
hl_ref hl_image_intern(struct hl_image *image, const void *key, size_t key_size, size_t size_limit);

/* Whether the image has the record of a module; and how to say that it has. */
bool hl_image_has_module(const struct hl_image *image, unsigned number);
void hl_image_note_module(struct hl_image *image, unsigned number);

/* Writes the image as it is now, with a checksum, from the start of the file FD. Returns 0 or
 * -errno. Needs 32 KB of stack. */
long hl_image_write(const struct hl_image *image, long fd);

#endif

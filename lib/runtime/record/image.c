#include "runtime/record/image.h"

#include "runtime/os.h"
#include "runtime/sys.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { EARLY_BITS = 15, LATE_BITS = 20, EARLY_SIZE = 2 << 20 };
enum { SMALLEST_KEY = 16, MODULE_COUNT = 1 << 16, PIECE_SIZE = 32 * 1024 };

typedef uint64_t __attribute__((may_alias)) word;

/* A hash table with chains. It stays out of the file, which readers only walk. Every page of
 * buckets is soon touched, so only an image past EARLY_SIZE uses the large set. */
struct hl_image_index {
    _Atomic uint64_t modules[MODULE_COUNT / 64];
    _Atomic hl_ref early_buckets[1 << EARLY_BITS], late_buckets[1 << LATE_BITS];
    hl_ref next[]; /* for each SMALLEST_KEY bytes of the image */
};

static size_t index_size(size_t capacity)
{
    return sizeof(struct hl_image_index) + capacity / SMALLEST_KEY * sizeof(hl_ref);
}

static hl_ref *next_of(const struct hl_image *image, hl_ref ref)
{
    return &image->index->next[ref / (SMALLEST_KEY / HL_ALIGNMENT)];
}

bool hl_image_open(struct hl_image *image, size_t capacity, uint64_t run_id)
{
    char *memory = hl_map_memory(capacity + index_size(capacity));

    if (!memory)
        return false;
    *image = (struct hl_image){.bytes = memory,
                               .capacity = capacity,
                               .size = sizeof(struct hl_header),
                               .usable_size = capacity,
                               .visible_size = capacity,
                               .index = (struct hl_image_index *)(memory + capacity)};
    struct hl_header header = {
        .version = HL_FORMAT_VERSION, .size = sizeof header, .run_id = run_id};
    memcpy(header.magic, HL_MAGIC, sizeof header.magic);
    memcpy(memory, &header, sizeof header);
    return true;
}

void hl_image_close(struct hl_image *image)
{
    if (image->bytes)
        hl_unmap_memory(image->bytes, image->capacity + index_size(image->capacity));
    *image = (struct hl_image){0};
}

/* Growing starts a quarter early, so that other threads go on appending meanwhile. */
static bool has_room(struct hl_image *image, size_t end)
{
    if (image->grow && end + end / 4 > image->usable_size && image->usable_size < image->capacity)
        image->grow(end);
    return end <= image->usable_size;
}

static void publish_size(struct hl_image *image, uint64_t size)
{
    _Atomic uint64_t *published = (_Atomic uint64_t *)&((struct hl_header *)image->bytes)->size;
    uint64_t old = *published;

    while (old < size && size <= image->visible_size &&
           !atomic_compare_exchange_weak(published, &old, size))
        continue;
}

/* The tag is written before the size moves past it, so a kill never leaves a gap of unknown length.
 * A thread that loses the race for a tag moves the size on for the winner. */
void *hl_image_reserve(struct hl_image *image, size_t size)
{
    hl_tag pending = hl_make_tag(HL_RECORD_PENDING, size);

    for (;;) {
        size_t start = image->size, seen = start;
        if (size > image->capacity || !has_room(image, start + hl_tag_size(pending)))
            return NULL;
        hl_tag found = 0;
        bool is_ours = atomic_compare_exchange_strong((_Atomic hl_tag *)(image->bytes + start),
                                                      &found, pending);
        size_t end = start + hl_tag_size(is_ours ? pending : found);
        if (end == start)
            return NULL; /* someone else has written to the mapped file */
        atomic_compare_exchange_strong(&image->size, &seen, end);
        if (is_ours) {
            publish_size(image, end);
            return image->bytes + start;
        }
    }
}

hl_ref hl_image_commit(struct hl_image *image, void *record, enum hl_record_type type)
{
    _Atomic hl_tag *tag = record;

    atomic_store_explicit(tag, hl_make_tag(type, hl_tag_size(*tag)), memory_order_release);
    return (hl_ref)((size_t)((char *)record - image->bytes) / HL_ALIGNMENT);
}

hl_ref hl_image_append(struct hl_image *image, const void *record, size_t size)
{
    hl_tag tag;

    memcpy(&tag, record, sizeof tag);
    char *copy = hl_image_reserve(image, hl_tag_size(tag));
    if (!copy)
        return 0;
    memcpy(copy + sizeof tag, (const char *)record + sizeof tag, size - sizeof tag);
    return hl_image_commit(image, copy, hl_tag_type(tag));
}

static bool starts_with(const word *record, const word *key, size_t words)
{
    for (size_t i = 0; i < words; i++)
        if (record[i] != key[i])
            return false;
    return true;
}

static hl_ref find_in_chain(const struct hl_image *image, hl_ref ref, const word *key, size_t words)
{
    while (ref && !starts_with(hl_image_at(image, ref), key, words))
        ref = *next_of(image, ref);
    return ref;
}

hl_ref hl_image_intern(struct hl_image *image, const void *key, size_t key_size, size_t size_limit)
{
    size_t words = key_size / sizeof(word);
    uint64_t hash = 0;

    for (size_t i = 0; i < words; i++)
        hash = ((hash << 32 | hash >> 32) ^ ((const word *)key)[i]) * UINT64_C(0x9e3779b97f4a7c15);
    _Atomic hl_ref *bucket = &image->index->early_buckets[hash >> (64 - EARLY_BITS)];
    hl_ref ref = find_in_chain(image, *bucket, key, words);
    if (!ref && image->size > EARLY_SIZE) {
        bucket = &image->index->late_buckets[hash >> (64 - LATE_BITS)];
        ref = find_in_chain(image, *bucket, key, words);
    }
    if (ref || image->size >= size_limit)
        return ref;

    ref = hl_image_append(image, key, key_size);
    for (hl_ref first = *bucket; ref;) {
        *next_of(image, ref) = first;
        if (atomic_compare_exchange_weak(bucket, &first, ref))
            break;
    }
    return ref;
}

bool hl_image_has_module(const struct hl_image *image, unsigned number)
{
    return image->index->modules[number / 64] >> number % 64 & 1;
}

void hl_image_note_module(struct hl_image *image, unsigned number)
{
    image->index->modules[number / 64] |= UINT64_C(1) << number % 64;
}

/* Other threads go on counting, so the checksum is taken of a copy. Each tag is read before the
 * record that it vouches for. */
long hl_image_write(const struct hl_image *image, long fd)
{
    struct hl_header header = *(const struct hl_header *)image->bytes;
    struct hl_checksum checksum = {0};
    uint64_t piece[PIECE_SIZE / sizeof(uint64_t)];
    long result = HL_SYS(lseek, fd, sizeof header, SEEK_SET);

    header.size = image->size;
    for (size_t done = sizeof header; done < header.size && result >= 0; done += PIECE_SIZE) {
        size_t size = header.size - done < PIECE_SIZE ? header.size - done : PIECE_SIZE;
        _Atomic uint64_t *words = (_Atomic uint64_t *)(image->bytes + done);
        for (size_t i = 0; i < size / sizeof *piece; i++)
            piece[i] = atomic_load_explicit(&words[i], memory_order_acquire);
        hl_checksum_add(&checksum, piece, size);
        result = hl_write_fully(fd, piece, size);
    }
    header.checksum = hl_checksum(&checksum);
    if (result >= 0)
        result = HL_SYS(pwrite64, fd, &header, sizeof header, 0);
    return result < 0 ? result : result == sizeof header ? 0 : -EIO;
}

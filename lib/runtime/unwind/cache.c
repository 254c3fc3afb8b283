#include "runtime/unwind/cache.h"

enum { CAPACITY = 8192, INDEX_BITS = 12, NUMBER_BITS = 16 };

/* Shorter sites are indexed by each address that they are met at, longer ones by their granule. */
enum { SHORT_SITE = 32 };

/* The first and the last stay empty. */
static struct hl_cached_site ring[1 + CAPACITY + 1];
static atomic_uint additions;

/* Each holds the numbers of four slots, the newest lowest. */
static _Atomic uint64_t buckets[1 << INDEX_BITS];

static _Atomic uint64_t *bucket_for(uintptr_t key)
{
    return &buckets[key * 0x9e3779b97f4a7c15 >> (64 - INDEX_BITS)];
}

static struct hl_cached_site *search(uintptr_t key, uintptr_t pc, bool is_calling, uintptr_t *start,
                                     struct hl_site *site)
{
    uint64_t numbers = atomic_load_explicit(bucket_for(key), memory_order_relaxed);

    for (; numbers; numbers >>= NUMBER_BITS) {
        struct hl_cached_site *slot = &ring[(uint16_t)numbers];
        *start = hl_slot_begin_read(&slot->start);
        *site = slot->site;
        if (hl_slot_end_read(&slot->start, *start) && pc - *start < site->size &&
            (site->flags & HL_SITE_CALLING) == is_calling)
            return slot;
    }
    return NULL;
}

struct hl_cached_site *hl_cache_find(uintptr_t pc, bool is_calling, uintptr_t *start,
                                     struct hl_site *site)
{
    struct hl_cached_site *slot =
        is_calling ? NULL : search(pc / HL_SITE_GRANULE, pc, is_calling, start, site);

    return slot ? slot : search(pc, pc, is_calling, start, site);
}

void hl_cache_put(struct hl_cached_site *slot, uintptr_t start, const struct hl_site *site)
{
    if (!hl_slot_begin_write(&slot->start))
        return;
    slot->site = *site;
    hl_slot_end_write(&slot->start, start);
}

void hl_cache_add(uintptr_t pc, uintptr_t start, const struct hl_site *site)
{
    unsigned number = 1 + additions++ % CAPACITY;
    _Atomic uint64_t *bucket = bucket_for(site->size < SHORT_SITE ? pc : pc / HL_SITE_GRANULE);

    hl_cache_put(&ring[number], start, site);
    /* If two threads race here, one site is lost and will be described again. */
    *bucket = *bucket << NUMBER_BITS | number;
}

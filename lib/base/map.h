/* A hash map from a pair of integers to an id: the index of an item in some vector. A zeroed map
 * is empty.
 *
 *     hl_id *row = hl_map_slot(&rows_by_key, function, thread);
 *     if (*row == HL_NONE) {
 *         *row = rows.count;
 *         HL_PUSH(rows, ...);
 *     }
 */
#ifndef HL_BASE_MAP_H
#define HL_BASE_MAP_H

#include "base/vector.h"

#include <stddef.h>
#include <stdint.h>

typedef uint32_t hl_id;
typedef HL_VECTOR(hl_id) hl_ids;

static constexpr hl_id HL_NONE = UINT32_MAX;

struct hl_map_entry {
    uint64_t first, second;
    hl_id id;
};

struct hl_map {
    struct hl_map_entry *entries;
    size_t count, capacity;
};

void hl_map_grow(struct hl_map *map);

/* Leaves the map empty. */
void hl_map_free(struct hl_map *map);

/* Returns COUNT ids, all HL_NONE, to be freed: a map for keys that are ids themselves. */
hl_id *hl_new_ids(size_t count);

static inline uint64_t hl_scramble(uint64_t value, uint64_t odd_factor)
{
    __extension__ unsigned __int128 product = (unsigned __int128)value * odd_factor;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t hl_hash_pair(uint64_t first, uint64_t second)
{
    return hl_scramble(hl_scramble(first + 1, 0x9e3779b97f4a7c15) + second, 0xd1b54a32d192ed03);
}

/* The entry that has the key, or else the free one where it belongs. MAP has a capacity. */
static inline struct hl_map_entry *hl_map_probe(const struct hl_map *map, uint64_t first,
                                                uint64_t second)
{
    for (size_t i = hl_hash_pair(first, second);; i++) {
        struct hl_map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if ((entry->first == first && entry->second == second) || entry->id == HL_NONE)
            return entry;
    }
}

/* Returns HL_NONE for a key that is not there. */
static inline hl_id hl_map_get(const struct hl_map *map, uint64_t first, uint64_t second)
{
    return map->capacity ? hl_map_probe(map, first, second)->id : HL_NONE;
}

/* Returns the place of a key's id. For a new key it holds HL_NONE, and the caller stores another
 * id there before it uses the map again. */
static inline hl_id *hl_map_slot(struct hl_map *map, uint64_t first, uint64_t second)
{
    if (2 * map->count >= map->capacity)
        hl_map_grow(map);
    struct hl_map_entry *entry = hl_map_probe(map, first, second);
    if (entry->id == HL_NONE) {
        entry->first = first;
        entry->second = second;
        map->count++;
    }
    return &entry->id;
}

#endif

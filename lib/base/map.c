#include "base/map.h"

#include <libiberty/libiberty.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

/* HL_NONE has every bit set. */
static void *new_filled_with_none(size_t size)
{
    return memset(xmalloc(size), 0xff, size);
}

void hl_map_grow(struct hl_map *map)
{
    struct hl_map old = *map;

    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->entries = new_filled_with_none(map->capacity * sizeof *map->entries);
    for (const struct hl_map_entry *entry = old.entries; old.capacity--; entry++)
        if (entry->id != HL_NONE)
            *hl_map_probe(map, entry->first, entry->second) = *entry;
    free(old.entries);
}

void hl_map_free(struct hl_map *map)
{
    free(map->entries);
    *map = (struct hl_map){};
}

hl_id *hl_new_ids(size_t count)
{
    return new_filled_with_none(count * sizeof(hl_id));
}

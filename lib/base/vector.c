#include "base/vector.h"

#include <libiberty/libiberty.h>

void *hl_vector_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    *capacity = HL_MAX(wanted, 2 * *capacity + 8);
    return xrealloc(items, *capacity * item_size);
}

/* Growable arrays for the command. A zeroed vector is empty; running out of memory ends the
 * command. */
#ifndef HL_BASE_VECTOR_H
#define HL_BASE_VECTOR_H

#include <stddef.h>
#include <stdlib.h>

#define HL_VECTOR(type)                                                                            \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

#define HL_COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define HL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define HL_MAX(a, b) ((a) > (b) ? (a) : (b))
#define HL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Makes room for WANTED items in all. Pointers into the vector may become stale. */
#define HL_RESERVE(vector, wanted)                                                                 \
    ((wanted) > (vector).capacity                                                                  \
         ? (void)((vector).at = hl_vector_grow((vector).at, &(vector).capacity, (wanted),          \
                                               sizeof *(vector).at))                               \
         : (void)0)

/* Appends a value, which must not read the vector's own count. */
#define HL_PUSH(vector, ...)                                                                       \
    (HL_RESERVE(vector, (vector).count + 1), (vector).at[(vector).count++] = (__VA_ARGS__))

/* Replaces the items with WANTED copies of a value. */
#define HL_FILL(vector, wanted, ...)                                                               \
    do {                                                                                           \
        size_t count_ = (wanted);                                                                  \
        HL_RESERVE(vector, count_);                                                                \
        (vector).count = count_;                                                                   \
        for (size_t index_ = 0; index_ < count_; index_++)                                         \
            (vector).at[index_] = (__VA_ARGS__);                                                   \
    } while (0)

#define HL_EACH(item, vector)                                                                      \
    for (typeof(&*(vector).at) item = (vector).at; item && item < (vector).at + (vector).count;    \
         item++)

#define HL_SORT(vector, compare)                                                                   \
    ((vector).count ? qsort((vector).at, (vector).count, sizeof *(vector).at, compare) : (void)0)

void *hl_vector_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

#endif

/* Reads memory that may be unmapped. Each read from the kernel is a system call, so a window keeps
 * the bytes that follow. */
#ifndef HL_RUNTIME_UNWIND_MEMORY_H
#define HL_RUNTIME_UNWIND_MEMORY_H

#include "runtime/unwind/unwind.h"

/* Whatever the size of pages is, protection changes only at multiples of the smallest. */
enum { HL_SMALLEST_PAGE = 4096, HL_WINDOW_SIZE = 1024 };

enum hl_steadiness {
    HL_MAY_VANISH, /* another thread may unmap it at any moment, so the kernel copies it */
    HL_STEADY,     /* a module that this thread is in: it is probed, and then read in place */
};

struct hl_window {
    enum hl_steadiness steadiness;
    uintptr_t start;
    size_t size;
    const uint8_t *bytes;
    uint8_t copy[HL_WINDOW_SIZE];
};

static inline void hl_window_open(struct hl_window *window, enum hl_steadiness steadiness)
{
    window->steadiness = steadiness;
    window->start = window->size = 0;
}

/* Moves the window to ADDRESS. Only for the function below. */
const uint8_t *hl_window_move(struct hl_window *window, uintptr_t address, size_t size);

/* SIZE bytes, at most HL_WINDOW_SIZE, which last until the next call; or NULL. */
static inline const uint8_t *hl_window_at(struct hl_window *window, uintptr_t address, size_t size)
{
    uintptr_t offset = address - window->start;

    if (offset < window->size && size <= window->size - offset)
        return window->bytes + offset;
    return hl_window_move(window, address, size);
}

/* Copies a string with its NUL. Returns false if it is unreadable or longer than SIZE allows. */
bool hl_read_string(char *to, uintptr_t from, size_t size);

/* Reads the numbers of DWARF from [next, end). After any failure they are all 0. */
struct hl_cursor {
    struct hl_window *window;
    uintptr_t next, end;
    bool failed;
};

static inline bool hl_cursor_has_more(const struct hl_cursor *cursor)
{
    return !cursor->failed && cursor->next < cursor->end;
}

uint64_t hl_take_unsigned(struct hl_cursor *cursor, size_t size);
int64_t hl_take_signed(struct hl_cursor *cursor, size_t size);
uint64_t hl_take_uleb(struct hl_cursor *cursor);
int64_t hl_take_sleb(struct hl_cursor *cursor);

/* Splits off the next SIZE bytes. */
struct hl_cursor hl_take_block(struct hl_cursor *cursor, uint64_t size);

#endif

#include "runtime/unwind/memory.h"

#include "runtime/sys.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/uio.h>

enum { KERNEL_SIGSET_SIZE = 8 };

static size_t rest_of_page(uintptr_t address)
{
    return HL_SMALLEST_PAGE - address % HL_SMALLEST_PAGE;
}

/* The kernel reads the set before it finds that the request is invalid. */
static bool is_readable(uintptr_t address)
{
    uintptr_t word = address - address % KERNEL_SIGSET_SIZE;
    return word && HL_SYS(rt_sigprocmask, -1, word, NULL, KERNEL_SIGSET_SIZE) == -EINVAL;
}

/* Second best, because another thread could unmap a page between the probe and the copy. */
__attribute__((no_sanitize_address)) static bool probe_and_copy(uint8_t *to, uintptr_t from,
                                                                size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if ((i == 0 || (from + i) % HL_SMALLEST_PAGE == 0) && !is_readable(from + i))
            return false;
        to[i] = ((const volatile uint8_t *)from)[i];
    }
    return true;
}

bool hl_read_checked(void *to, uintptr_t from, size_t size)
{
    static atomic_bool refused;

    if (!atomic_load_explicit(&refused, memory_order_relaxed)) {
        struct iovec local = {to, size}, remote = {(void *)from, size};
        /* The thread's id, because the process's fails once the main thread has ended. */
        long copied = HL_SYS(process_vm_readv, HL_SYS(gettid, 0), &local, 1, &remote, 1, 0);
        if (copied >= 0 || copied == -EFAULT)
            return copied == (long)size;
        atomic_store_explicit(&refused, true, memory_order_relaxed);
    }
    return probe_and_copy(to, from, size);
}

static const uint8_t *view_in_place(struct hl_window *window, uintptr_t address, size_t size)
{
    uintptr_t first = address & -HL_SMALLEST_PAGE, last = (address + size - 1) & -HL_SMALLEST_PAGE;

    if (!is_readable(first) || (last != first && !is_readable(last)))
        return NULL;
    window->start = first;
    window->size = last - first + HL_SMALLEST_PAGE;
    window->bytes = (const uint8_t *)first;
    return (const uint8_t *)address;
}

const uint8_t *hl_window_move(struct hl_window *window, uintptr_t address, size_t size)
{
    size_t to_page_end = size - 1 + rest_of_page(address + size - 1);

    if (window->steadiness == HL_STEADY)
        return view_in_place(window, address, size);
    window->start = address;
    window->size = to_page_end < HL_WINDOW_SIZE ? to_page_end : HL_WINDOW_SIZE;
    window->bytes = window->copy;
    if (hl_read_checked(window->copy, address, window->size))
        return window->copy;
    window->size = 0;
    return NULL;
}

bool hl_read_string(char *to, uintptr_t from, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        part = rest_of_page(from + done);
        part = part < size - done ? part : size - done;
        if (!hl_read_checked(to + done, from + done, part))
            return false;
        if (memchr(to + done, '\0', part))
            return true;
    }
    return false;
}

struct hl_cursor hl_take_block(struct hl_cursor *cursor, uint64_t size)
{
    struct hl_cursor block = *cursor;

    if (cursor->next > cursor->end || size > cursor->end - cursor->next)
        block.failed = cursor->failed = true;
    else
        block.end = cursor->next += size;
    return block;
}

uint64_t hl_take_unsigned(struct hl_cursor *cursor, size_t size)
{
    bool fits = hl_cursor_has_more(cursor) && size <= cursor->end - cursor->next;
    const uint8_t *bytes = fits ? hl_window_at(cursor->window, cursor->next, size) : NULL;
    uint64_t number = 0;

    if (!bytes) {
        cursor->failed = true;
        return 0;
    }
    cursor->next += size;
    while (size-- > 0)
        number = number << 8 | bytes[size];
    return number;
}

static int64_t extend_sign(uint64_t number, unsigned bits)
{
    uint64_t sign = bits < 64 ? (uint64_t)1 << (bits - 1) : 0;
    return (int64_t)((number ^ sign) - sign);
}

int64_t hl_take_signed(struct hl_cursor *cursor, size_t size)
{
    return extend_sign(hl_take_unsigned(cursor, size), 8 * size);
}

static uint64_t take_leb(struct hl_cursor *cursor, unsigned *bits)
{
    uint64_t number = 0;

    for (*bits = 7; *bits <= 70; *bits += 7) {
        uint64_t byte = hl_take_unsigned(cursor, 1);
        number |= (byte & 0x7f) << (*bits - 7);
        if (byte < 0x80)
            return cursor->failed ? 0 : number;
    }
    cursor->failed = true;
    return 0;
}

uint64_t hl_take_uleb(struct hl_cursor *cursor)
{
    unsigned bits;
    return take_leb(cursor, &bits);
}

int64_t hl_take_sleb(struct hl_cursor *cursor)
{
    unsigned bits;
    uint64_t number = take_leb(cursor, &bits);
    return extend_sign(number, bits);
}

/* A slot that all threads read and write without a lock. Its first word is a key, and is busy while
 * the rest changes. A reader that sees the same key before and after its copy has a good one. */
#ifndef HL_RUNTIME_UNWIND_SLOT_H
#define HL_RUNTIME_UNWIND_SLOT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef _Atomic uintptr_t hl_slot_key;

enum { HL_SLOT_EMPTY, HL_SLOT_BUSY };

static inline uintptr_t hl_slot_begin_read(const hl_slot_key *key)
{
    return atomic_load_explicit(key, memory_order_acquire);
}

static inline bool hl_slot_end_read(const hl_slot_key *key, uintptr_t before)
{
    atomic_thread_fence(memory_order_acquire);
    return before > HL_SLOT_BUSY && atomic_load_explicit(key, memory_order_relaxed) == before;
}

/* Fails, rather than waits, if another writer has the slot. */
static inline bool hl_slot_begin_write(hl_slot_key *key)
{
    bool was_free = atomic_exchange(key, HL_SLOT_BUSY) != HL_SLOT_BUSY;

    atomic_thread_fence(memory_order_release);
    return was_free;
}

static inline void hl_slot_end_write(hl_slot_key *key, uintptr_t value)
{
    atomic_store_explicit(key, value, memory_order_release);
}

#endif

/* The sites that walks have met, shared by all threads.
 *
 * They lie in a ring, in the order of their first sight. So the callers on a stack mostly follow
 * one another, and a walk with cold caches reads a few adjacent lines. An index finds the others.
 */
#ifndef HL_RUNTIME_UNWIND_CACHE_H
#define HL_RUNTIME_UNWIND_CACHE_H

#include "runtime/unwind/site.h"
#include "runtime/unwind/slot.h"

/* Any slot that is found has a successor in memory, which may be tried first for its caller. */
struct hl_cached_site {
    hl_slot_key start;
    struct hl_site site;
};

/* Copies the SITE that holds for PC, and its first address START. Returns its slot, or NULL. */
struct hl_cached_site *hl_cache_find(uintptr_t pc, bool is_calling, uintptr_t *start,
                                     struct hl_site *site);

/* PC is where the site was met. */
void hl_cache_add(uintptr_t pc, uintptr_t start, const struct hl_site *site);

/* Puts back the SITE that was found in SLOT, with a later epoch. */
void hl_cache_put(struct hl_cached_site *slot, uintptr_t start, const struct hl_site *site);

#endif

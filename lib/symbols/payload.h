/* The payload of HL_RECORD_SYMBOLS. docs/symbols.md has its layout, which must stay readable. */
#ifndef HL_SYMBOLS_PAYLOAD_H
#define HL_SYMBOLS_PAYLOAD_H

#include "symbols/store.h"

enum { HL_PAYLOAD_VERSION = 1, HL_MAX_PAYLOAD_CONTENT = 512 << 20 };

enum hl_payload_flag { HL_PAYLOAD_FLOATING = 1, HL_PAYLOAD_SPINNING = 2 };

struct hl_payload {
    uint8_t *at; /* to be freed */
    size_t count, capacity;
};

enum hl_payload_use {
    HL_PAYLOAD_LASTING,   /* for a profile: compressed, and with all the module's saved source */
    HL_PAYLOAD_TRANSIENT, /* from a worker and for the cache: neither */
};

/* Holds the answers in ENTRIES, which are in order of address, and BODIES. Empty if that is more
 * than a record can hold. */
struct hl_payload hl_write_payload(const struct hl_symbols *symbols, struct hl_entries entries,
                                   struct hl_bodies bodies, enum hl_payload_use use);

/* As hl_resolver_add_payload. ONLY_WANTED saves storing answers that nobody has asked for yet. */
bool hl_read_payload(struct hl_resolver *resolver, const void *bytes, size_t size, bool only_wanted,
                     struct hl_error *error);

#endif

#include "symbols/relay.h"

#include "symbols/payload.h"

static struct hl_payload write_everything(const struct hl_symbols *symbols)
{
    struct hl_entries entries = {};
    struct hl_bodies bodies = {};

    HL_EACH(entry, symbols->entries)
        if ((*entry)->state != HL_SYMBOLS_MISSING)
            HL_PUSH(entries, *entry);
    HL_EACH(body, symbols->bodies)
        HL_PUSH(bodies, *body);
    hl_sort_entries(&entries);

    struct hl_payload payload = hl_write_payload(symbols, entries, bodies, HL_PAYLOAD_LASTING);
    free(entries.at);
    free(bodies.at);
    return payload;
}

void hl_resolver_relay(struct hl_resolver *resolver,
                       void (*emit)(const void *bytes, size_t size, void *context), void *context)
{
    HL_EACH(symbols, resolver->modules) {
        struct hl_payload payload = write_everything(*symbols);
        if (payload.count)
            emit(payload.at, payload.count, context);
        free(payload.at);
    }
}

bool hl_resolver_has_gaps(const struct hl_resolver *resolver)
{
    HL_EACH(symbols, resolver->modules) {
        if ((*symbols)->identity.kind != HL_MODULE_IS_FILE)
            continue;
        enum hl_module_state best = HL_MAX((*symbols)->state, HL_SYMBOLS_STRIPPED);
        HL_EACH(entry, (*symbols)->entries)
            if ((*entry)->wanted && (*entry)->state < best)
                return true;
    }
    return false;
}

/* For jobs of very many ranks, whose payloads no one process should have to decode. */
#ifndef HL_SYMBOLS_RELAY_H
#define HL_SYMBOLS_RELAY_H

#include "symbols/symbols.h"

/* Like hl_resolver_encode, but with all that payloads have brought, wanted or not, and no more. */
void hl_resolver_relay(struct hl_resolver *resolver,
                       void (*emit)(const void *bytes, size_t size, void *context), void *context);

/* After hl_resolver_run: whether more payloads might say more about some wanted address. */
bool hl_resolver_has_gaps(const struct hl_resolver *resolver);

#endif

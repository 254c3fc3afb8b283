/* Passes on what a resolver has pooled, for a merge that is spread over ranks. */
#ifndef HL_SYMBOLS_RELAY_H
#define HL_SYMBOLS_RELAY_H

#include "symbols/symbols.h"

/* Like hl_resolver_encode, but with all that payloads have brought, wanted or not, and no more. */
void hl_resolver_relay(struct hl_resolver *resolver,
                       void (*emit)(const void *bytes, size_t size, void *context), void *context);

#endif

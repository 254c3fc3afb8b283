/* What holds for a payload of symbols with any content. The unit test and the fuzzer share it. */
#ifndef HL_TESTS_PAYLOAD_PROPERTIES_H
#define HL_TESTS_PAYLOAD_PROPERTIES_H

#include "symbols/symbols.h"

/* Compresses CONTENT, which is under 16 KB, into a payload and adds that. */
bool add_payload_content(struct hl_resolver *resolver, const void *content, size_t size);

/* nullptr, or the property that CONTENT breaks. */
const char *broken_payload_property(const void *content, size_t size);

#endif

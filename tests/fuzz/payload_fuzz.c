/* Reads any bytes as the content of a payload of symbols, and lists the code in it. */
#include "tests/unit/payload_properties.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *broken = broken_payload_property(data, size);

    if (broken) {
        fprintf(stderr, "it is not true that %s\n", broken);
        abort();
    }
    return 0;
}

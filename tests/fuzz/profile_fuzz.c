#include "tests/unit/model_properties.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    unsigned loaded = 0;
    const char *broken = broken_loading_property(bytes, size, &loaded);

    if (broken) {
        fprintf(stderr, "it is not true that %s\n", broken);
        abort();
    }
    return 0;
}

/* Feeds any text to every environment variable. */
#include "tests/unit/settings_properties.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *value = strndup((const char *)data, size);
    const char *broken = broken_settings_property(value);

    if (broken) {
        fprintf(stderr, "it is not true that %s\n", broken);
        abort();
    }
    free(value);
    return 0;
}

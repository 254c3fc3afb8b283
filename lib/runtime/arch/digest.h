/* A hash that tells whether registers have changed. */
#ifndef HL_RUNTIME_ARCH_DIGEST_H
#define HL_RUNTIME_ARCH_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* Folds SIZE BYTES into DIGEST, with FNV's prime. */
static inline uint64_t hl_digest(uint64_t digest, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        digest = (digest + ((const uint8_t *)bytes)[i] + 1) * 0x100000001b3 ^ digest >> 32;
    return digest;
}

#endif

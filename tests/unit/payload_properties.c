#include "payload_properties.h"

#include "symbols/payload.h"
#include "symbols/relay.h"

#include <elf.h>
#include <zlib.h>

enum { LARGEST_CONTENT = 0x3fff };

bool add_payload_content(struct hl_resolver *resolver, const void *content, size_t size)
{
    uint8_t payload[2 * LARGEST_CONTENT] = {HL_PAYLOAD_VERSION, size | 0x80, size >> 7};
    uLongf packed_size = sizeof payload - 3;
    struct hl_error error;

    return size <= LARGEST_CONTENT &&
           compress2(payload + 3, &packed_size, content, size, Z_NO_COMPRESSION) == Z_OK &&
           hl_resolver_add_payload(resolver, payload, 3 + packed_size, &error);
}

static const char *broken_code_property(const struct hl_code *code)
{
    for (size_t i = 0; i < code->loop_count; i++) {
        const struct hl_loop *loop = &code->loops[i], *parent = loop->parent;
        if (parent && (parent >= loop || parent->start > loop->start || parent->end < loop->end))
            return "a loop comes after its parent, and lies inside it";
    }
    return nullptr;
}

static void read_back(const void *bytes, size_t size, void *context)
{
    struct hl_resolver *resolver = hl_resolver_new(nullptr);
    struct hl_error error;

    if (!hl_resolver_add_payload(resolver, bytes, size, &error))
        *(const char **)context = "what was read can be written and read again";
    hl_resolver_free(resolver);
}

const char *broken_payload_property(const void *content, size_t size)
{
    struct hl_resolver *resolver = hl_resolver_new(nullptr);
    const char *broken = nullptr;

    if (!add_payload_content(resolver, content, size) && resolver->modules.count)
        broken = "a damaged payload changes nothing";
    HL_EACH(module, resolver->modules) {
        (*module)->identity =
            (struct hl_module_identity){.kind = HL_MODULE_IS_GENERATED,
                                        .path = "",
                                        .machine = size % 2 ? EM_X86_64 : EM_AARCH64};
        HL_EACH(entry, (*module)->entries) {
            const struct hl_code *code =
                hl_symbols_code(*module, (*entry)->location.address, nullptr);
            hl_symbols_loop(*module, (*entry)->location.address);
            broken = broken || !code ? broken : broken_code_property(code);
        }
    }
    hl_resolver_relay(resolver, read_back, &broken);
    hl_resolver_free(resolver);
    return broken;
}

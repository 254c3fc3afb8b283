/* The modules of a resolver, and what is asked and known about them. */
#include "symbols/lookup.h"

#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <string.h>
#include <zlib.h>

struct hl_resolver *hl_resolver_new(const struct hl_symbol_options *options)
{
    struct hl_resolver *resolver = XCNEW(struct hl_resolver);

    if (options)
        resolver->options = *options;
    return resolver;
}

void hl_resolver_free(struct hl_resolver *resolver)
{
    if (!resolver)
        return;
    HL_EACH(module, resolver->modules) {
        hl_look_up_done(*module);
        hl_store_free_module(*module);
    }
    free(resolver->modules.at);
    hl_strings_free(&resolver->keys);
    hl_map_free(&resolver->payloads_seen);
    free(resolver);
}

/* Payloads name their module by this text, so it is part of the file format. */
static char *key_of(const struct hl_module_identity *identity)
{
    if (identity->build_id_size)
        return concat("build-id ",
                      hl_build_id_text(identity->build_id, identity->build_id_size).text, nullptr);
    if (identity->kind == HL_MODULE_IS_FILE)
        return xasprintf("file %" PRIu64 " %" PRIu64 " %s", identity->file_size,
                         identity->modified_unix_ns, identity->path);
    return xasprintf("%s %zu %08lx", identity->kind == HL_MODULE_IS_VDSO ? "vdso" : "generated",
                     identity->image_size, crc32_z(0, identity->image, identity->image_size));
}

struct hl_build_id_text hl_build_id_text(const uint8_t *build_id, size_t size)
{
    struct hl_build_id_text result = {""};

    for (size_t i = 0; i < HL_MIN(size, HL_MAX_BUILD_ID); i++) {
        result.text[2 * i] = "0123456789abcdef"[build_id[i] >> 4];
        result.text[2 * i + 1] = "0123456789abcdef"[build_id[i] & 0xf];
    }
    return result;
}

struct hl_symbols *hl_resolver_module(struct hl_resolver *resolver,
                                      const struct hl_module_identity *identity)
{
    char *key = key_of(identity);
    struct hl_symbols *symbols = hl_store_module(resolver, key);
    struct hl_module_identity *own = &symbols->identity;

    if (!own->path || (identity->image_size && !own->image_size)) {
        hl_look_up_done(symbols);
        *own = *identity;
        own->path = hl_intern(&symbols->strings, identity->path ? identity->path : "[generated]");
        own->image = hl_intern_bytes(&symbols->strings, identity->image, identity->image_size);
    }
    free(key);
    return symbols;
}

void hl_symbols_want(struct hl_symbols *symbols, uint64_t address, uint64_t hits)
{
    struct hl_entry *entry = hl_store_entry(symbols, address);

    entry->wanted = true;
    entry->hits += hits;
    symbols->hits += hits;
    symbols->resolver->hits += hits;
}

void hl_symbols_weigh_call(struct hl_symbols *symbols, uint64_t address, uint64_t hits)
{
    hl_store_entry(symbols, address)->hits_below += hits;
}

const struct hl_location *hl_symbols_locate(struct hl_symbols *symbols, uint64_t address)
{
    struct hl_location *location = &hl_store_entry(symbols, address)->location;

    if (!location->depth) {
        struct hl_source_frame unknown = {.function = hl_store_unnamed(symbols, 0)};
        location->frames = hl_store_copy(symbols, &unknown, sizeof unknown);
        location->depth = 1;
    }
    return location;
}

const struct hl_module_identity *hl_symbols_identity(const struct hl_symbols *symbols)
{
    return &symbols->identity;
}

enum hl_module_state hl_symbols_state(const struct hl_symbols *symbols)
{
    return symbols->state;
}

/* One object with debug info, from a static library say, gives the whole module some. */
static bool mostly_lacks_lines(const struct hl_symbols *symbols)
{
    uint64_t without = 0;

    HL_EACH(entry, symbols->entries)
        if ((*entry)->hits && (!(*entry)->location.depth || !(*entry)->location.frames[0].line))
            without += (*entry)->hits;
    return without > symbols->hits / 2;
}

const char *hl_symbols_advice(struct hl_symbols *symbols)
{
    static const char *const advice[] = {
        [HL_SYMBOLS_MISSING] =
            "cannot be read here. Say where it is with --debug-dir or --path-map.",
        [HL_SYMBOLS_MISMATCHED] = "has changed since the run. Name a folder that holds the old one "
                                  "with --debug-dir, or run again.",
        [HL_SYMBOLS_STRIPPED] = "has no debug info, and is stripped. Rebuild it with -g or install "
                                "its debug package.",
        [HL_SYMBOLS_NAMES] = "has no debug info. Rebuild it with -g or install its debug package.",
        [HL_SYMBOLS_LINES] = "has no debug info for its hot code. Rebuild all of it with -g.",
    };

    if (symbols->identity.kind != HL_MODULE_IS_FILE ||
        (symbols->state == HL_SYMBOLS_LINES && !mostly_lacks_lines(symbols)))
        return nullptr;
    return hl_intern_format(&symbols->strings, "%s %s", lbasename(symbols->identity.path),
                            advice[symbols->state]);
}

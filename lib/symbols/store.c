#include "symbols/store.h"

#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <string.h>

#define obstack_chunk_alloc xmalloc
#define obstack_chunk_free free

struct hl_symbols *hl_store_module(struct hl_resolver *resolver, const char *key)
{
    hl_id id = hl_intern_id(&resolver->keys, key, strlen(key));

    if (id == resolver->modules.count) {
        struct hl_symbols *symbols = XCNEW(struct hl_symbols);
        symbols->resolver = resolver;
        symbols->key = resolver->keys.texts.at[id];
        obstack_init(&symbols->arena);
        HL_PUSH(resolver->modules, symbols);
    }
    return resolver->modules.at[id];
}

void hl_store_free_module(struct hl_symbols *symbols)
{
    HL_EACH(source, symbols->sources) {
        free((*source)->saved_lines.at);
        hl_map_free(&(*source)->saved_by_number);
        free((*source)->text);
        free((*source)->lines.at);
    }
    free(symbols->functions.at);
    free(symbols->entries.at);
    free(symbols->bodies.at);
    free(symbols->sources.at);
    hl_map_free(&symbols->hot_starts);
    hl_map_free(&symbols->function_ids);
    hl_map_free(&symbols->entry_ids);
    hl_map_free(&symbols->body_ids);
    hl_map_free(&symbols->source_ids);
    hl_strings_free(&symbols->strings);
    obstack_free(&symbols->arena, nullptr);
    free(symbols);
}

/* obstack.h aligns a pointer by adding it to nullptr. */
[[gnu::no_sanitize("pointer-overflow")]]
void *hl_store_copy(struct hl_symbols *symbols, const void *bytes, size_t size)
{
    return size ? obstack_copy(&symbols->arena, bytes, size) : nullptr;
}

struct hl_entry *hl_store_entry(struct hl_symbols *symbols, uint64_t address)
{
    hl_id *id = hl_map_slot(&symbols->entry_ids, address, 0);

    if (*id == HL_NONE) {
        struct hl_entry entry = {.location.address = address};
        *id = symbols->entries.count;
        HL_PUSH(symbols->entries, hl_store_copy(symbols, &entry, sizeof entry));
    }
    return symbols->entries.at[*id];
}

struct hl_source *hl_store_source(struct hl_symbols *symbols, const char *file)
{
    file = hl_intern(&symbols->strings, file);
    hl_id *id = hl_map_slot(&symbols->source_ids, (uintptr_t)file, 0);

    if (*id == HL_NONE) {
        struct hl_source source = {.file = file};
        *id = symbols->sources.count;
        HL_PUSH(symbols->sources, hl_store_copy(symbols, &source, sizeof source));
    }
    return symbols->sources.at[*id];
}

const struct hl_function *hl_store_function(struct hl_symbols *symbols,
                                            const struct hl_function *function)
{
    struct hl_function own = *function;

    own.name = hl_intern(&symbols->strings, own.name);
    own.file = hl_intern(&symbols->strings, own.file);
    hl_id name_id = hl_intern_id(&symbols->strings, own.name, strlen(own.name));
    hl_id *id = hl_map_slot(&symbols->function_ids, (uint64_t)name_id << 32 | own.line,
                            (uintptr_t)own.file);
    if (*id == HL_NONE) {
        own.short_name = hl_intern(&symbols->strings, own.short_name);
        own.linkage_name = hl_intern(&symbols->strings, own.linkage_name);
        *id = symbols->functions.count;
        HL_PUSH(symbols->functions, hl_store_copy(symbols, &own, sizeof own));
    }
    return symbols->functions.at[*id];
}

const struct hl_function *hl_store_unnamed(struct hl_symbols *symbols, uint64_t start)
{
    const char *module = lbasename(symbols->identity.path);
    const char *name = start ? hl_intern_format(&symbols->strings, "%s+0x%" PRIx64, module, start)
                             : hl_intern_format(&symbols->strings, "%s+?", module);

    return hl_store_function(
        symbols, &(struct hl_function){.name = name, .short_name = name, .linkage_name = name});
}

void hl_store_answer(struct hl_symbols *symbols, const struct hl_entry *answer)
{
    const struct hl_location *given = &answer->location;
    struct hl_entry *entry = hl_store_entry(symbols, given->address);
    struct hl_location *own = &entry->location;

    if (answer->state > entry->state) {
        entry->state = answer->state;
        own->function_start = given->function_start;
        own->function_size = given->function_size;
        own->depth = given->depth;
        own->frames = hl_store_copy(symbols, given->frames, given->depth * sizeof *given->frames);
    }
    /* These come from the code, which an answer from a debug file alone has not seen. */
    if (given->arithmetic.floating || given->arithmetic.vector_bits)
        own->arithmetic = given->arithmetic;
    own->spinning |= given->spinning;
    own->callee = given->callee ? given->callee : own->callee;
}

void hl_store_body(struct hl_symbols *symbols, const struct hl_body *body)
{
    struct hl_body *known = hl_store_find_body(symbols, body->start);

    if (known && (known->row_count || !body->row_count))
        return;
    struct hl_body own = *body;
    own.bytes = hl_store_copy(symbols, body->bytes, body->size);
    own.rows = hl_store_copy(symbols, body->rows, body->row_count * sizeof *body->rows);
    own.labels = hl_store_copy(symbols, body->labels, body->label_count * sizeof *body->labels);
    *hl_map_slot(&symbols->body_ids, body->start, 0) = symbols->bodies.count;
    HL_PUSH(symbols->bodies, hl_store_copy(symbols, &own, sizeof own));
}

const struct hl_entry *hl_store_find_entry(const struct hl_symbols *symbols, uint64_t address)
{
    hl_id id = hl_map_get(&symbols->entry_ids, address, 0);
    return id == HL_NONE ? nullptr : symbols->entries.at[id];
}

struct hl_body *hl_store_find_body(const struct hl_symbols *symbols, uint64_t start)
{
    hl_id id = hl_map_get(&symbols->body_ids, start, 0);
    return id == HL_NONE ? nullptr : symbols->bodies.at[id];
}

void hl_store_source_line(struct hl_symbols *symbols, struct hl_source *source, unsigned number,
                          const char *text)
{
    hl_id *id = hl_map_slot(&source->saved_by_number, number, 0);

    if (*id == HL_NONE) {
        *id = source->saved_lines.count;
        HL_PUSH(source->saved_lines,
                (struct hl_source_line){number, hl_store_copy(symbols, text, strlen(text) + 1)});
    }
}

const char *hl_store_find_line(const struct hl_source *source, unsigned number)
{
    hl_id id = hl_map_get(&source->saved_by_number, number, 0);
    return id == HL_NONE ? nullptr : source->saved_lines.at[id].text;
}

int hl_by_address(const void *left, const void *right)
{
    return HL_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

size_t hl_first_from(uint64_t address, const void *items, size_t count, size_t item_size)
{
    size_t low = 0, high = count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        if (*(const uint64_t *)((const char *)items + middle * item_size) < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int by_entry_address(const void *left, const void *right)
{
    const struct hl_entry *const *a = left, *const *b = right;
    return HL_COMPARE((*a)->location.address, (*b)->location.address);
}

void hl_sort_entries(struct hl_entries *entries)
{
    HL_SORT(*entries, by_entry_address);
}

struct hl_entries hl_store_wanted(const struct hl_symbols *symbols)
{
    struct hl_entries wanted = {};

    HL_EACH(entry, symbols->entries)
        if ((*entry)->wanted)
            HL_PUSH(wanted, *entry);
    hl_sort_entries(&wanted);
    return wanted;
}

/* What is known about each module. Payloads and binaries fill the store; symbols.h reads it. */
#ifndef HL_SYMBOLS_STORE_H
#define HL_SYMBOLS_STORE_H

#include "base/intern.h"
#include "symbols/symbols.h"

#include <obstack.h>

enum { HL_MAX_INLINE_DEPTH = 1024, HL_MAX_CODE_SIZE = 16 << 20 };

/* An address that was asked for or answered. */
struct hl_entry {
    struct hl_location location;
    enum hl_module_state state; /* of the module that answered; MISSING if none has */
    bool wanted;
    uint64_t hits, hits_below; /* there, and in what it calls */
};

/* Holds from its address up to that of the next row. */
struct hl_row {
    uint64_t address;
    const char *file;
    unsigned line;
};

/* The short name of what a function calls: another function, or the slot that holds its address. */
struct hl_label {
    uint64_t address;
    const char *name;
};

/* All that it takes to list a machine-code function without its binary. */
struct hl_body {
    uint64_t start, size;
    const uint8_t *bytes;
    const struct hl_row *rows; /* by address */
    size_t row_count;
    const struct hl_label *labels; /* by address */
    size_t label_count;
    const struct hl_code *code; /* once it has been disassembled */
};

struct hl_source_line {
    unsigned number;
    const char *text;
};

struct hl_source {
    const char *file;
    /* The file as it was when the profile was resolved. */
    bool saved, suspect;
    uint64_t size;
    uint32_t crc;
    HL_VECTOR(struct hl_source_line) saved_lines;
    struct hl_map saved_by_number;
    /* The file here, once it has been looked for. */
    bool examined;
    enum hl_source_state state;
    char *text;
    HL_VECTOR(const char *) lines;
};

struct hl_symbols {
    struct hl_resolver *resolver;
    const char *key;                    /* the same for equal identities */
    struct hl_module_identity identity; /* its path is nullptr if only payloads have named it */
    enum hl_module_state state;
    uint64_t hits;
    struct hl_binary *binary; /* nullptr until it is first needed */

    struct obstack arena;
    struct hl_strings strings;
    HL_VECTOR(struct hl_function *) functions;
    HL_VECTOR(struct hl_entry *) entries;
    HL_VECTOR(struct hl_body *) bodies;
    HL_VECTOR(struct hl_source *) sources;
    bool knows_hot_starts;
    struct hl_map hot_starts; /* of the hot functions */
    struct hl_map function_ids, entry_ids, body_ids, source_ids;
};

struct hl_resolver {
    struct hl_symbol_options options;
    struct hl_strings keys;
    HL_VECTOR(struct hl_symbols *) modules; /* by the id of their key */
    struct hl_map payloads_seen;
    uint64_t hits; /* in all modules */
};

/* These three make the item if it is new. */
struct hl_symbols *hl_store_module(struct hl_resolver *resolver, const char *key);
struct hl_entry *hl_store_entry(struct hl_symbols *symbols, uint64_t address);
struct hl_source *hl_store_source(struct hl_symbols *symbols, const char *file);

void hl_store_free_module(struct hl_symbols *symbols);

/* A copy that lasts as long as the module. */
void *hl_store_copy(struct hl_symbols *symbols, const void *bytes, size_t size);

/* The module's one copy of FUNCTION. */
const struct hl_function *hl_store_function(struct hl_symbols *symbols,
                                            const struct hl_function *function);

/* The stand-in for nameless code that starts at START, or at an unknown place if that is 0. */
const struct hl_function *hl_store_unnamed(struct hl_symbols *symbols, uint64_t start);

/* These keep a copy, unless the store has as good an answer. Functions and strings in what they are
 * given are already the module's own. */
void hl_store_answer(struct hl_symbols *symbols, const struct hl_entry *answer);
void hl_store_body(struct hl_symbols *symbols, const struct hl_body *body);
void hl_store_source_line(struct hl_symbols *symbols, struct hl_source *source, unsigned number,
                          const char *text);

/* nullptr if the store does not have it. */
const struct hl_entry *hl_store_find_entry(const struct hl_symbols *symbols, uint64_t address);
struct hl_body *hl_store_find_body(const struct hl_symbols *symbols, uint64_t start);
const char *hl_store_find_line(const struct hl_source *source, unsigned number);

struct hl_entries {
    struct hl_entry **at; /* to be freed */
    size_t count, capacity;
};

struct hl_bodies {
    const struct hl_body **at; /* to be freed */
    size_t count, capacity;
};

/* By address. */
struct hl_entries hl_store_wanted(const struct hl_symbols *symbols);

void hl_sort_entries(struct hl_entries *entries);

/* For qsort and bsearch, on items that start with their address. */
int hl_by_address(const void *left, const void *right);

/* The index of the first of ITEMS, which are in that order, that lies at ADDRESS or above. */
size_t hl_first_from(uint64_t address, const void *items, size_t count, size_t item_size);
#define HL_FIRST_FROM(address, vector)                                                             \
    hl_first_from(address, (vector).at, (vector).count, sizeof *(vector).at)

#endif

#include "symbols/hot.h"

#include "symbols/lookup.h"
#include "symbols/payload.h"
#include "symbols/source.h"

enum {
    CODE_BUDGET = 80 << 10,    /* in bytes, shared by the modules as their hits are */
    CALLERS_BUDGET = 64 << 10, /* for each module */
    SMALLEST_BUDGET = 4 << 10,
    LARGEST_HOT_FUNCTION = 1 << 20,
    CONTEXT_LINES = 3,
};

struct sampled {
    struct hl_entry *entry;
    uint64_t hits, hits_below;
};

typedef HL_VECTOR(struct sampled) sampled_list;

static int hottest_first(const void *left, const void *right)
{
    const struct sampled *a = left, *b = right;

    if (a->hits != b->hits)
        return HL_COMPARE(b->hits, a->hits);
    return a->hits_below != b->hits_below
               ? HL_COMPARE(b->hits_below, a->hits_below)
               : HL_COMPARE(a->entry->location.address, b->entry->location.address);
}

static sampled_list sampled_functions(struct hl_entries wanted)
{
    sampled_list functions = {};

    HL_EACH(entry, wanted) {
        const struct hl_location *location = &(*entry)->location;
        if (!location->function_size)
            continue;
        if (!functions.count || functions.at[functions.count - 1].entry->location.function_start !=
                                    location->function_start)
            HL_PUSH(functions, (struct sampled){.entry = *entry});
        struct sampled *function = &functions.at[functions.count - 1];
        function->hits += (*entry)->hits;
        function->hits_below += (*entry)->hits_below;
        /* Only an entry with a line shows that the body should have rows. */
        if (location->frames->line)
            function->entry = *entry;
    }
    HL_SORT(functions, hottest_first);
    return functions;
}

static bool spend(uint64_t *budget, uint64_t size)
{
    bool fits = size <= *budget;

    *budget -= fits ? size : 0;
    return fits;
}

struct hl_entries hl_hot_functions(const struct hl_symbols *symbols, struct hl_entries wanted)
{
    uint64_t all_hits = HL_MAX(symbols->resolver->hits, 1), callers_budget = CALLERS_BUDGET;
    uint64_t budget = SMALLEST_BUDGET + (uint64_t)((double)symbols->hits / all_hits * CODE_BUDGET);
    sampled_list functions = sampled_functions(wanted);
    struct hl_entries hot = {};

    HL_EACH(function, functions) {
        uint64_t size = function->entry->location.function_size;
        if ((function->hits && spend(&budget, size)) ||
            (100 * function->hits >= all_hits && size <= LARGEST_HOT_FUNCTION) ||
            (20 * function->hits_below >= all_hits && spend(&callers_budget, size)))
            HL_PUSH(hot, function->entry);
    }
    free(functions.at);
    return hot;
}

bool hl_is_hot(struct hl_symbols *symbols, uint64_t start)
{
    if (!symbols->knows_hot_starts) {
        struct hl_entries wanted = hl_store_wanted(symbols),
                          hot = hl_hot_functions(symbols, wanted);
        hl_look_up_bodies(symbols, hot);
        HL_EACH(entry, hot)
            *hl_map_slot(&symbols->hot_starts, (*entry)->location.function_start, 0) = 0;
        symbols->knows_hot_starts = true;
        free(wanted.at);
        free(hot.at);
    }
    return hl_map_get(&symbols->hot_starts, start, 0) != HL_NONE;
}

static void save_sampled_source(struct hl_symbols *symbols, struct hl_entries wanted,
                                struct hl_bodies bodies)
{
    HL_EACH(entry, wanted)
        for (size_t i = 0; i < (*entry)->location.depth; i++) {
            const struct hl_source_frame *frame = &(*entry)->location.frames[i];
            hl_save_source(symbols, frame->file, frame->line, (*entry)->hits ? CONTEXT_LINES : 0);
            hl_save_source(symbols, frame->function->file, frame->function->line, 0);
        }
    HL_EACH(body, bodies)
        for (size_t i = 0; i < (*body)->row_count; i++)
            hl_save_source(symbols, (*body)->rows[i].file, (*body)->rows[i].line, CONTEXT_LINES);
}

static struct hl_payload encode(struct hl_symbols *symbols, struct hl_entries wanted)
{
    struct hl_entries hot = hl_hot_functions(symbols, wanted);
    struct hl_bodies bodies = {};

    hl_look_up_bodies(symbols, hot);
    HL_EACH(entry, hot) {
        const struct hl_body *body = hl_store_find_body(symbols, (*entry)->location.function_start);
        if (body)
            HL_PUSH(bodies, body);
    }
    save_sampled_source(symbols, wanted, bodies);

    struct hl_payload payload = hl_write_payload(symbols, wanted, bodies, HL_PAYLOAD_LASTING);
    free(hot.at);
    free(bodies.at);
    return payload;
}

void hl_resolver_encode(struct hl_resolver *resolver,
                        void (*emit)(const void *bytes, size_t size, void *context), void *context)
{
    HL_EACH(module, resolver->modules) {
        struct hl_entries wanted = hl_store_wanted(*module);
        struct hl_payload payload = wanted.count ? encode(*module, wanted) : (struct hl_payload){};
        if (payload.count)
            emit(payload.at, payload.count, context);
        free(payload.at);
        free(wanted.at);
    }
}

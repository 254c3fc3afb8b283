#include "symbols/hot.h"

#include "symbols/lookup.h"
#include "symbols/payload.h"
#include "symbols/source.h"

enum {
    CODE_BUDGET = 96 << 10,
    SMALLEST_BUDGET = 4 << 10,
    LARGEST_HOT_FUNCTION = 1 << 20,
    CONTEXT_LINES = 3,
};

struct sampled {
    struct hl_entry *entry;
    uint64_t hits;
};

static int hottest_first(const void *left, const void *right)
{
    const struct sampled *a = left, *b = right;

    return a->hits != b->hits ? HL_COMPARE(b->hits, a->hits)
                              : HL_COMPARE(a->entry->location.address, b->entry->location.address);
}

struct hl_entries hl_hot_functions(const struct hl_symbols *symbols, struct hl_entries wanted)
{
    uint64_t all_hits = HL_MAX(symbols->resolver->hits, 1), start = 0;
    uint64_t budget = SMALLEST_BUDGET + (uint64_t)((double)symbols->hits / all_hits * CODE_BUDGET);
    HL_VECTOR(struct sampled) functions = {0};
    struct hl_entries hot = {0};

    HL_EACH(entry, wanted) {
        const struct hl_location *location = &(*entry)->location;
        if (!(*entry)->hits || !location->function_size)
            continue;
        if (!functions.count || location->function_start != start)
            HL_PUSH(functions, (struct sampled){*entry, 0});
        functions.at[functions.count - 1].hits += (*entry)->hits;
        start = location->function_start;
    }
    HL_SORT(functions, hottest_first);
    HL_EACH(function, functions) {
        uint64_t size = function->entry->location.function_size;
        if (size <= (100 * function->hits >= all_hits ? LARGEST_HOT_FUNCTION : budget)) {
            budget -= HL_MIN(size, budget);
            HL_PUSH(hot, function->entry);
        }
    }
    free(functions.at);
    return hot;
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
    struct hl_bodies bodies = {0};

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
        struct hl_payload payload = wanted.count ? encode(*module, wanted) : (struct hl_payload){0};
        if (payload.count)
            emit(payload.at, payload.count, context);
        free(payload.at);
        free(wanted.at);
    }
}

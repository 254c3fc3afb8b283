#include "analysis/load/stacks.h"

#include "analysis/load/problems.h"

#include <libiberty/libiberty.h>
#include <string.h>

static hl_id add_module(struct hl_stack_pool *pool, const struct hl_module_identity *identity,
                        uint8_t flags)
{
    struct hl_model *model = pool->model;
    struct hl_symbols *symbols = hl_resolver_module(model->resolver, identity);
    hl_id *id = hl_map_slot(&pool->modules_by_symbols, (uintptr_t)symbols, 0);

    if (*id == HL_NONE) {
        struct hl_module module = {
            .path = hl_intern(&model->strings, identity->path),
            .name = hl_intern(&model->strings, lbasename(identity->path)),
            .flags = flags,
            .symbols = symbols,
        };
        *id = model->modules.count;
        HL_PUSH(model->modules, module);
    }
    return *id;
}

static void attach_image(struct hl_stack_pool *pool, struct hl_module_identity *identity,
                         enum hl_note_key key)
{
    const struct hl_note_record *note = hl_part_note(pool->part, key);

    if (note) {
        identity->image = hl_intern_bytes(&pool->model->strings, note->bytes, note->size);
        identity->image_size = note->size;
    }
}

/* The resolver knows when two identities are one module. This spares it the same question from
 * each of many ranks. DESCRIPTION and the image are all that the identity was made from. */
static hl_id find_module(struct hl_stack_pool *pool, struct hl_module_identity *identity,
                         const void *description, size_t size, uint8_t flags)
{
    hl_id description_id = hl_intern_id(&pool->model->strings, description, size);
    hl_id *id = hl_map_slot(&pool->modules_by_record, description_id, (uintptr_t)identity->image);

    if (*id == HL_NONE) {
        identity->machine = hl_part_process(pool->part)->machine;
        *id = add_module(pool, identity, flags);
    }
    return *id;
}

static hl_id find_recorded_module(struct hl_stack_pool *pool, const struct hl_module_record *record)
{
    struct hl_module_identity identity = {
        .kind = record->flags & HL_MODULE_VDSO ? HL_MODULE_IS_VDSO : HL_MODULE_IS_FILE,
        .path = record->path,
        .build_id_size = record->build_id_size,
        .file_size = record->file_size,
        .modified_unix_ns = record->modified_unix_ns,
    };
    size_t skipped = offsetof(struct hl_module_record, flags);

    memcpy(identity.build_id, record->build_id, record->build_id_size);
    if (identity.kind == HL_MODULE_IS_VDSO)
        attach_image(pool, &identity, HL_NOTE_VDSO);
    return find_module(pool, &identity, (const char *)record + skipped,
                       hl_tag_size(record->tag) - skipped, record->flags);
}

static hl_id find_fileless_module(struct hl_stack_pool *pool, bool generated)
{
    struct hl_module_identity identity = {.kind = HL_MODULE_IS_GENERATED,
                                          .path = generated ? "[generated]" : "[unknown]"};

    if (generated)
        attach_image(pool, &identity, HL_NOTE_PERF_MAP);
    return find_module(pool, &identity, identity.path, strlen(identity.path), 0);
}

static hl_id module_of(struct hl_stack_pool *pool, hl_place place)
{
    unsigned number = hl_place_module(place);
    hl_id *id = &pool->module_ids.at[number];

    if (!place)
        return find_fileless_module(pool, false);
    if (*id == HL_NONE && number == HL_NO_MODULE)
        *id = find_fileless_module(pool, true);
    else if (*id == HL_NONE)
        *id = find_recorded_module(
            pool, hl_part_record(pool->part, pool->part->modules_by_number.at[number]));
    return *id;
}

static hl_id find_site(struct hl_stack_pool *pool, hl_id module, uint64_t address)
{
    hl_id *id = hl_map_slot(&pool->sites, module, address);

    if (*id == HL_NONE) {
        *id = pool->model->sites.count;
        HL_PUSH(pool->model->sites, (struct hl_site){.module = module, .address = address});
    }
    return *id;
}

/* Most stacks have one callee at most. Keeping that beside them spares the map most of its
 * entries, and a large profile most of its cache misses. */
static hl_id *slot_of(struct hl_stack_pool *pool, const struct hl_stack *stack)
{
    if (stack->caller != HL_NONE) {
        hl_id *first = &pool->first_callees.at[stack->caller];
        if (*first == HL_NONE || pool->model->stacks.at[*first].site == stack->site)
            return first;
    }
    return hl_map_slot(&pool->stacks, (uint64_t)stack->caller << 32 | stack->site, stack->end);
}

/* CALLER is the stack of FRAME's caller, or HL_NONE if it has none. */
static hl_id find_stack(struct hl_stack_pool *pool, const struct hl_frame_record *frame,
                        hl_id caller)
{
    struct hl_model *model = pool->model;
    struct hl_stack stack = {
        .caller = caller,
        .site = find_site(pool, module_of(pool, frame->place), hl_place_address(frame->place)),
        .folded = model->stacks.count,
        .end = caller == HL_NONE ? frame->caller : model->stacks.at[caller].end,
    };
    hl_id *id = slot_of(pool, &stack);

    if (*id != HL_NONE)
        return *id;
    *id = model->stacks.count;
    HL_PUSH(model->stacks, stack);
    HL_PUSH(pool->hits, 0);
    HL_PUSH(pool->first_callees, HL_NONE);
    return model->stacks.count - 1;
}

hl_id hl_pool_stack(struct hl_stack_pool *pool, hl_ref frame)
{
    const struct hl_part *part = pool->part;
    hl_id stack = HL_NONE;

    /* Outwards to a frame that is known, and back in. */
    while (frame >= HL_STACK_END_COUNT &&
           (stack = pool->stack_ids.at[hl_part_ordinal(part, frame)]) == HL_NONE) {
        HL_PUSH(pool->waiting, frame);
        frame = ((const struct hl_frame_record *)hl_part_record(part, frame))->caller;
    }
    while (pool->waiting.count) {
        frame = pool->waiting.at[--pool->waiting.count];
        stack = find_stack(pool, hl_part_record(part, frame), stack);
        pool->stack_ids.at[hl_part_ordinal(part, frame)] = stack;
    }
    return stack;
}

void hl_pool_turn_to(struct hl_stack_pool *pool, const struct hl_part *part)
{
    pool->part = part;
    HL_FILL(pool->module_ids, part->modules_by_number.count + 1, HL_NONE);
    HL_FILL(pool->stack_ids, part->refs[HL_RECORD_FRAME].count, HL_NONE);
}

void hl_pool_symbols(struct hl_stack_pool *pool, const struct hl_symbols_record *symbols,
                     const char *path)
{
    struct hl_error error;

    if (!hl_resolver_add_payload(pool->model->resolver, symbols->bytes, symbols->size, &error))
        hl_add_problem(pool->model, HL_PROBLEM_NO_NAMES, "%s: %s", path, error.text);
}

void hl_pool_add_site_hits(struct hl_stack_pool *pool, hl_id site, struct hl_site_hits hits)
{
    while (pool->site_hits.count <= site)
        HL_PUSH(pool->site_hits, (struct hl_site_hits){});
    pool->site_hits.at[site].own += hits.own;
    pool->site_hits.at[site].below += hits.below;
}

void hl_pool_weigh_sites(struct hl_stack_pool *pool)
{
    uint64_t *below = xcalloc(pool->hits.count, sizeof *below);

    for (size_t id = pool->hits.count; id-- > 0;) {
        const struct hl_stack *stack = &pool->model->stacks.at[id];
        hl_pool_add_site_hits(pool, stack->site,
                              (struct hl_site_hits){pool->hits.at[id], below[id]});
        if (stack->caller != HL_NONE)
            below[stack->caller] += below[id] + pool->hits.at[id];
    }
    free(below);
}

void hl_pool_resolve(struct hl_stack_pool *pool)
{
    struct hl_model *model = pool->model;

    hl_pool_weigh_sites(pool);
    HL_EACH(site, model->sites) {
        struct hl_symbols *symbols = model->modules.at[site->module].symbols;
        struct hl_site_hits hits = pool->site_hits.at[site - model->sites.at];
        hl_symbols_want(symbols, site->address, hits.own);
        hl_symbols_weigh_call(symbols, site->address, hits.below);
    }
    hl_resolver_run(model->resolver);
}

void hl_pool_free(struct hl_stack_pool *pool)
{
    hl_map_free(&pool->modules_by_record);
    hl_map_free(&pool->modules_by_symbols);
    hl_map_free(&pool->sites);
    hl_map_free(&pool->stacks);
    free(pool->first_callees.at);
    free(pool->hits.at);
    free(pool->site_hits.at);
    free(pool->module_ids.at);
    free(pool->stack_ids.at);
    free(pool->waiting.at);
}

#include "analysis/merge/code.h"

#include "format/position.h"
#include "format/writer.h"
#include "symbols/relay.h"

#include <string.h>

void hl_collect_code(struct hl_stack_pool *pool, const struct hl_reader *reader)
{
    const struct hl_part *part = &reader->part;

    if (hl_part_symbols(part)) {
        hl_pool_symbols(pool, hl_part_symbols(part), reader->name);
        return;
    }
    hl_pool_turn_to(pool, part);
    HL_EACH(ref, part->refs[HL_RECORD_COUNT]) {
        const struct hl_count_record *count = hl_part_record(part, *ref);
        hl_id stack = hl_pool_stack(pool, count->frame);
        pool->hits.at[stack] += hl_is_blocked(count) ? 0 : count->hits;
    }
    HL_EACH(ref, part->refs[HL_RECORD_POSITION]) {
        const struct hl_position_record *position = hl_part_record(part, *ref);
        if (position->frame)
            hl_pool_stack(pool, position->frame);
    }
}

/* Starts a process that has only this module, and returns the module's number. */
static unsigned write_module(struct hl_writer *writer, const struct hl_module *module)
{
    const struct hl_module_identity *identity = hl_symbols_identity(module->symbols);
    bool generated = identity->kind == HL_MODULE_IS_GENERATED;
    struct hl_module_record record = {
        .number = 1,
        .flags = module->flags,
        .build_id_size = identity->build_id_size,
        .file_size = identity->file_size,
        .modified_unix_ns = identity->modified_unix_ns,
    };

    HL_WRITE(writer, HL_RECORD_PROCESS, hl_process_record, .machine = identity->machine);
    if (identity->image)
        hl_write_note(writer, generated ? HL_NOTE_PERF_MAP : HL_NOTE_VDSO, identity->image,
                      identity->image_size);
    if (generated)
        return HL_NO_MODULE;
    memcpy(record.build_id, identity->build_id, identity->build_id_size);
    hl_write_module(writer, &record, module->path);
    return record.number;
}

struct sampled_site {
    hl_id module;
    uint64_t address;
    struct hl_site_hits hits;
};

static int compare_sites(const void *left, const void *right)
{
    const struct sampled_site *a = left, *b = right;

    return a->module != b->module ? HL_COMPARE(a->module, b->module)
                                  : HL_COMPARE(a->address, b->address);
}

/* Each site is a stack of one frame. The weight of its count stands for the hits below it. */
static struct hl_message pack(void *state)
{
    struct hl_stack_pool *pool = state;
    const struct hl_model *model = pool->model;
    HL_VECTOR(struct sampled_site) sites = {};
    struct hl_writer writer = {};
    unsigned number = 0;
    hl_ref thread = 0;

    hl_pool_weigh_sites(pool);
    HL_EACH(site, model->sites)
        HL_PUSH(sites, (struct sampled_site){site->module, site->address,
                                             pool->site_hits.at[site - model->sites.at]});
    HL_SORT(sites, compare_sites);
    HL_EACH(site, sites) {
        if (site == sites.at || site->module != site[-1].module) {
            number = write_module(&writer, &model->modules.at[site->module]);
            thread = HL_WRITE(&writer, HL_RECORD_THREAD, hl_thread_record, .process = HL_FIRST_REF);
        }
        hl_ref frame = HL_WRITE(&writer, HL_RECORD_FRAME, hl_frame_record,
                                .place = hl_make_place(number, site->address));
        HL_WRITE(&writer, HL_RECORD_COUNT, hl_count_record, .thread = thread, .frame = frame,
                 .hits = HL_MIN(site->hits.own, HL_MAX_HITS),
                 .weight = HL_MIN(site->hits.below, HL_MAX_HITS));
    }
    hl_resolver_relay(model->resolver, hl_write_symbols, &writer);
    hl_writer_finish(&writer);
    free(sites.at);
    return (struct hl_message){writer.bytes.at, writer.bytes.count, writer.bytes.capacity};
}

static void absorb_sites(struct hl_stack_pool *pool, const struct hl_part *part)
{
    hl_pool_turn_to(pool, part);
    HL_EACH(ref, part->refs[HL_RECORD_COUNT]) {
        const struct hl_count_record *count = hl_part_record(part, *ref);
        hl_id stack = hl_pool_stack(pool, count->frame);
        hl_pool_add_site_hits(pool, pool->model->stacks.at[stack].site,
                              (struct hl_site_hits){count->hits, count->weight});
    }
}

static void absorb(void *pool, const struct hl_message *message)
{
    struct hl_reader reader = {};

    hl_reader_open_image(&reader, "another rank's list of code", message->at, message->count);
    while (hl_reader_next(&reader)) {
        if (hl_part_process(&reader.part))
            absorb_sites(pool, &reader.part);
        else
            hl_pool_symbols(pool, hl_part_symbols(&reader.part), reader.name);
    }
    if (reader.failed)
        hl_say("%s", reader.error.text);
    hl_reader_free(&reader);
}

void hl_reduce_code(struct hl_stack_pool *pool, const struct hl_team *team)
{
    hl_team_reduce(team, pack, absorb, pool);
}

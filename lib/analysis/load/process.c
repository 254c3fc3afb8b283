/* One process's facts, threads and samples. */
#include "analysis/load/filters.h"
#include "analysis/load/loader.h"
#include "analysis/load/problems.h"
#include "format/position.h"
#include "settings/parse.h"

#include <string.h>

static struct hl_bytes keep_note(struct hl_model *model, const struct hl_note_record *note)
{
    if (!note)
        return (struct hl_bytes){};
    return (struct hl_bytes){hl_intern_bytes(&model->strings, note->bytes, note->size), note->size};
}

static const char *event_of(const struct hl_process *process, struct hl_model *model)
{
    const char *name = process->notes[HL_NOTE_EVENT].at;

    if (!(process->record.flags & HL_PROCESS_EVENTS))
        return nullptr;
    return hl_intern(&model->strings, name ? name : "events");
}

/* Seconds and events cannot be added up: the first process decides what weights are. */
static bool has_the_same_event(struct hl_model *model, const struct hl_process *process)
{
    const char *event = event_of(process, model);

    if (!model->processes.count)
        model->event = event;
    if (event != model->event)
        hl_add_problem(model, HL_PROBLEM_LEFT_OUT, "%s: left out, as it samples %s and not %s",
                       process->path, event ? event : "CPU time",
                       model->event ? model->event : "CPU time");
    return event == model->event;
}

static int compare_threads(const void *left, const void *right)
{
    const struct hl_thread *a = left, *b = right;

    return a->number != b->number ? HL_COMPARE(a->number, b->number)
                                  : HL_COMPARE(a->process, b->process);
}

static void load_threads(struct hl_loader *loader, struct hl_process *process)
{
    struct hl_model *model = loader->model;
    const struct hl_part *part = loader->part;
    size_t count = part->refs[HL_RECORD_THREAD].count;

    process->threads.first = model->threads.count;
    for (hl_id ordinal = 0; ordinal < count; ordinal++) {
        const struct hl_thread_record *record = hl_part_nth(part, HL_RECORD_THREAD, ordinal);
        uint64_t ended_at = record->ended_at ? record->ended_at : process->record.elapsed_ns;
        struct hl_thread thread = {
            .process = ordinal, /* until they are sorted */
            .number = record->number,
            .tid = record->tid,
            .core = HL_UNKNOWN_CORE,
            .name = hl_intern_bytes(&model->strings, record->name,
                                    strnlen(record->name, sizeof record->name)),
            .started_at = process->started_at + record->started_at,
            .ended_at = process->started_at + HL_MAX(ended_at, record->started_at),
            .cpu_ns = record->cpu_ns,
            .marks.first = model->marks.count,
        };
        if (hl_thread_passes(&loader->options->filters, &thread))
            HL_PUSH(model->threads, thread);
    }
    process->threads.count = model->threads.count - process->threads.first;
    if (process->threads.count > 1)
        qsort(model->threads.at + process->threads.first, process->threads.count,
              sizeof *model->threads.at, compare_threads);

    HL_FILL(loader->thread_ids, count, HL_NONE);
    HL_EACH_IN(thread, model->threads, process->threads) {
        loader->thread_ids.at[thread->process] = thread - model->threads.at;
        thread->process = model->processes.count;
    }
}

/* The CPU clock is the measure: weights are scaled down to it, or leave a rest without samples. */
static void settle_cpu_time(struct hl_loader *loader)
{
    struct hl_process *process = loader->process;
    const struct hl_process_record *record = &process->record;
    const struct hl_part *part = loader->part;
    uint64_t weights[2] = {};

    HL_EACH(ref, part->refs[HL_RECORD_COUNT]) {
        const struct hl_count_record *count = hl_part_record(part, *ref);
        weights[hl_is_blocked(count)] += count->weight;
    }
    memcpy(loader->recorded_weights, weights, sizeof weights);
    process->cpu_ns = record->user_ns + record->system_ns;
    loader->scale = 1;
    if (loader->model->event)
        return;

    uint64_t sampled = weights[false], accounted = sampled + record->paused_weight;
    if (record->ending == HL_ENDING_NONE || !process->cpu_ns)
        process->cpu_ns = HL_MAX(process->cpu_ns, sampled);
    if (sampled > process->cpu_ns)
        loader->scale = (double)process->cpu_ns / (double)sampled;
    if (process->cpu_ns > accounted && !loader->model->narrowed)
        process->unsampled_ns = process->cpu_ns - accounted;
}

/* Returns false if the count at ORDINAL gives no sample. SAMPLE's stack is a reference so far. */
static inline bool make_sample(const struct hl_loader *loader, hl_id ordinal,
                               struct hl_sample *sample)
{
    const struct hl_count_record *count = hl_part_nth(loader->part, HL_RECORD_COUNT, ordinal);
    bool blocked = hl_is_blocked(count);
    struct hl_amount tally =
        loader->windowed
            ? loader->window_tallies.at[ordinal]
            : (struct hl_amount){count->hits, hl_scaled_weight(loader, count->weight, blocked)};

    *sample = (struct hl_sample){
        .thread = hl_loaded_thread(loader, count->thread),
        .stack = count->frame,
        .region = hl_loaded_region(loader, count->region),
        .hits = HL_MIN(tally.hits, INT32_MAX),
        .blocked = blocked,
        .weight = tally.weight,
    };
    return (tally.hits || tally.weight) && sample->thread != HL_NONE &&
           hl_region_passes(loader, sample->region);
}

/* Gives each thread an empty range of samples with room behind it. */
static void make_room_for_samples(struct hl_loader *loader)
{
    struct hl_model *model = loader->model;
    size_t count = loader->part->refs[HL_RECORD_COUNT].count, next = model->samples.count;
    struct hl_sample sample;

    for (hl_id ordinal = 0; loader->process->threads.count > 1 && ordinal < count; ordinal++)
        if (make_sample(loader, ordinal, &sample))
            model->threads.at[sample.thread].samples.count++;
    HL_EACH_IN(thread, model->threads, loader->process->threads) {
        size_t room = thread->samples.count;
        thread->samples = (struct hl_range){next, 0};
        next += room;
    }
    HL_RESERVE(model->samples, model->samples.count + count);
}

static void load_samples(struct hl_loader *loader)
{
    struct hl_model *model = loader->model;
    struct hl_process *process = loader->process;
    size_t count = loader->part->refs[HL_RECORD_COUNT].count, kept = 0;
    struct hl_amount sums[2] = {};
    struct hl_sample sample;

    make_room_for_samples(loader);
    for (hl_id ordinal = 0; ordinal < count; ordinal++) {
        if (!make_sample(loader, ordinal, &sample))
            continue;
        struct hl_range *samples = &model->threads.at[sample.thread].samples;
        sample.stack = hl_pool_stack(&loader->pool, sample.stack);
        model->samples.at[samples->first + samples->count++] = sample;
        loader->pool.hits.at[sample.stack] += sample.blocked ? 0 : sample.hits;
        sums[sample.blocked].hits += sample.hits;
        sums[sample.blocked].weight += sample.weight;
        kept++;
    }
    process->samples = (struct hl_range){model->samples.count, kept};
    model->samples.count += kept;
    model->hits += process->hits = sums[false].hits;
    model->weight += process->weight = sums[false].weight;
    model->blocked_hits += sums[true].hits;
    model->blocked_weight += sums[true].weight;
}

static void load_positions(struct hl_loader *loader)
{
    struct hl_model *model = loader->model;

    HL_EACH(ref, loader->part->refs[HL_RECORD_POSITION]) {
        const struct hl_position_record *record = hl_part_record(loader->part, *ref);
        struct hl_position position = {.thread = hl_loaded_thread(loader, record->thread)};
        if (position.thread == HL_NONE)
            continue;
        position.stack = record->frame ? hl_pool_stack(&loader->pool, record->frame) : HL_NONE;
        position.record =
            (const void *)hl_intern_bytes(&model->strings, record, hl_tag_size(record->tag));
        HL_PUSH(model->positions, position);
    }
}

static void add_to_rank(struct hl_model *model, struct hl_process *process)
{
    if (!model->ranks.count ||
        model->ranks.at[model->ranks.count - 1].number != process->record.rank)
        HL_PUSH(model->ranks, (struct hl_rank){.number = process->record.rank,
                                               .processes.first = process - model->processes.at,
                                               .threads.first = process->threads.first,
                                               .samples.first = process->samples.first});
    process->rank = model->ranks.count - 1;

    struct hl_rank *rank = &model->ranks.at[process->rank];
    rank->processes.count++;
    rank->threads.count += process->threads.count;
    rank->samples.count += process->samples.count;
}

void hl_load_process(struct hl_loader *loader, const struct hl_part *part, const char *path)
{
    struct hl_model *model = loader->model;
    const struct hl_filters *filters = &loader->options->filters;
    struct hl_process process = {.record = *hl_part_process(part)};

    if (filters->rank && !hl_ranks_contain(filters->rank, process.record.rank))
        return;
    process.path = hl_intern(&model->strings, path);
    process.started_at = process.record.start_unix_ns;
    for (int key = 0; key < HL_NOTE_COUNT; key++)
        process.notes[key] = keep_note(model, hl_part_note(part, key));
    if (!has_the_same_event(model, &process))
        return;
    loader->part = part;
    load_threads(loader, &process);
    if (filters->thread && !process.threads.count)
        return;
    HL_PUSH(model->processes, process);
    loader->process = &model->processes.at[model->processes.count - 1];

    hl_pool_turn_to(&loader->pool, part);
    settle_cpu_time(loader);
    hl_load_regions(loader);
    hl_load_visits(loader);
    hl_load_cores(loader);
    if (loader->windowed || loader->options->parts & HL_LOAD_TIMELINE)
        hl_load_marks(loader);
    load_samples(loader);
    load_positions(loader);
    add_to_rank(model, loader->process);
}

/* One process's timeline: its marks, the samples of a window, and the cores that threads ran on. */
#include "analysis/load/loader.h"
#include "base/clock.h"

#include <libiberty/libiberty.h>

enum { MIN_MARKS_FOR_A_CORE = 8 };

/* A mark, with what its record says of it. */
struct raw_mark {
    hl_id thread, count; /* the latter is an ordinal */
    uint64_t time_core;
    uint32_t cumulative, unit;
};

typedef HL_VECTOR(struct raw_mark) raw_marks;

/* Where a thread's marks of one kind have got to. */
struct lane {
    uint64_t at;
    uint32_t cumulative;
};

static size_t mark_count(const struct hl_timeline_record *timeline)
{
    return (hl_tag_size(timeline->tag) - sizeof *timeline) / sizeof *timeline->marks;
}

/* A process that is running or was killed may have marks that are half written. */
static void gather(const struct hl_loader *loader, const struct hl_timeline_record *timeline,
                   raw_marks *marks)
{
    hl_id thread = hl_loaded_thread(loader, timeline->thread);

    for (size_t i = 0; thread != HL_NONE && i < mark_count(timeline); i++) {
        const struct hl_mark *mark = &timeline->marks[i];
        hl_id ordinal = hl_part_find(loader->part, HL_RECORD_COUNT, mark->count);
        if (ordinal == HL_NONE)
            continue;
        const struct hl_count_record *count = hl_part_record(loader->part, mark->count);
        if (count->thread == timeline->thread && hl_tag_type(count->tag) == timeline->counts_type)
            HL_PUSH(*marks, (struct raw_mark){thread, ordinal, mark->time_core, mark->cumulative,
                                              timeline->unit});
    }
}

static int compare_marks(const void *left, const void *right)
{
    const struct raw_mark *a = left, *b = right;
    uint64_t a_time = a->time_core >> HL_MARK_CORE_BITS, b_time = b->time_core >> HL_MARK_CORE_BITS;

    if (a->thread != b->thread)
        return HL_COMPARE(a->thread, b->thread);
    return a_time != b_time ? HL_COMPARE(a_time, b_time) : HL_COMPARE(a->cumulative, b->cumulative);
}

/* Cuts MARK down to the window; false if nothing is left. Its time is taken to have passed just
 * before it, as the thread may have slept for long since the previous one. Events are instants. */
static bool clip(const struct hl_loader *loader, struct hl_timeline_mark *mark)
{
    uint64_t from = loader->from_unix_ns, to = loader->to_unix_ns;
    bool is_time = mark->blocked || !loader->model->event;
    uint64_t length = is_time ? HL_MIN(mark->weight, mark->at - mark->since_at) : 0;
    uint64_t start = HL_MAX(mark->at - length, from), end = HL_MIN(mark->at, to);

    if (length ? start >= end : mark->at < from || mark->at >= to)
        return false;
    if (end - start < length)
        mark->weight = (uint64_t)((double)mark->weight * (double)(end - start) / (double)length);
    mark->since_at = HL_MAX(mark->since_at, from);
    mark->at = end;
    return true;
}

static void add_mark(struct hl_loader *loader, const struct raw_mark *raw, struct lane lanes[2])
{
    const struct hl_count_record *count = hl_part_nth(loader->part, HL_RECORD_COUNT, raw->count);
    bool blocked = hl_is_blocked(count);
    struct lane *lane = &lanes[blocked];
    uint32_t step = raw->cumulative - lane->cumulative;
    uint64_t weight = (uint64_t)step * raw->unit;
    uint64_t at =
        loader->process->started_at + (raw->time_core >> HL_MARK_CORE_BITS) * HL_NS_PER_US;

    if (step > INT32_MAX && weight > loader->recorded_weights[blocked])
        return; /* a step back: the mark was being overwritten */

    struct hl_timeline_mark mark = {
        .thread = raw->thread,
        .region = hl_loaded_region(loader, count->region),
        .core = (uint16_t)raw->time_core,
        .blocked = blocked,
        .since_at = HL_MIN(lane->at, at),
        .at = at,
        .weight = hl_scaled_weight(loader, weight, blocked),
    };
    *lane = (struct lane){at, raw->cumulative};
    loader->marked_weight += blocked ? 0 : weight;
    if (!hl_region_passes(loader, mark.region) || !clip(loader, &mark))
        return;
    loader->window_tallies.at[raw->count].hits++;
    loader->window_tallies.at[raw->count].weight += mark.weight;
    if (loader->options->parts & HL_LOAD_TIMELINE) {
        mark.stack = hl_pool_stack(&loader->pool, count->frame);
        HL_PUSH(loader->model->marks, mark);
    }
}

void hl_load_marks(struct hl_loader *loader)
{
    struct hl_model *model = loader->model;
    const struct hl_part *part = loader->part;
    raw_marks marks = {};
    size_t next = 0;

    HL_EACH(ref, part->refs[HL_RECORD_TIMELINE])
        gather(loader, hl_part_record(part, *ref), &marks);
    HL_SORT(marks, compare_marks);
    HL_EACH(ref, part->refs[HL_RECORD_COUNT]) {
        const struct hl_count_record *count = hl_part_record(part, *ref);
        if (!hl_is_blocked(count) && hl_loaded_thread(loader, count->thread) != HL_NONE)
            loader->counted_weight += count->weight;
    }
    HL_FILL(loader->window_tallies, part->refs[HL_RECORD_COUNT].count, (struct hl_amount){});
    HL_EACH_IN(thread, model->threads, loader->process->threads) {
        struct lane lanes[2] = {{thread->started_at, 0}, {thread->started_at, 0}};
        thread->marks.first = model->marks.count;
        for (; next < marks.count && marks.at[next].thread == thread - model->threads.at; next++)
            add_mark(loader, &marks.at[next], lanes);
        thread->marks.count = model->marks.count - thread->marks.first;
    }
    free(marks.at);
}

/* Boyer and Moore's vote: the core with a majority ends up in the lead. */
struct vote {
    uint32_t marks, lead;
    uint16_t core;
};

static struct vote count_votes(const struct hl_timeline_record *timeline, struct vote vote)
{
    for (size_t i = 0, count = mark_count(timeline); i < count; i++) {
        uint16_t core = (uint16_t)timeline->marks[i].time_core;
        if (!timeline->marks[i].count)
            continue;
        if (!vote.lead)
            vote.core = core;
        vote.lead += core == vote.core ? 1 : -1;
        vote.marks++;
    }
    return vote;
}

void hl_load_cores(struct hl_loader *loader)
{
    struct hl_range threads = loader->process->threads;
    struct vote *votes = xcalloc(threads.count, sizeof *votes);

    HL_EACH(ref, loader->part->refs[HL_RECORD_TIMELINE]) {
        const struct hl_timeline_record *timeline = hl_part_record(loader->part, *ref);
        hl_id thread = hl_loaded_thread(loader, timeline->thread);
        if (thread != HL_NONE && timeline->counts_type == HL_RECORD_COUNT)
            votes[thread - threads.first] = count_votes(timeline, votes[thread - threads.first]);
    }
    for (hl_id i = 0; i < threads.count; i++)
        if (votes[i].marks >= MIN_MARKS_FOR_A_CORE && votes[i].lead >= 0.9 * votes[i].marks)
            loader->model->threads.at[threads.first + i].core = votes[i].core;
    free(votes);
}

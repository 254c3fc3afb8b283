/* The page's threads, and their samples, marks and spans. */
#include "views/html/draft.h"

#include <libiberty/libiberty.h>

/* More than this would make the page too large to open and too slow to filter. */
enum { MOST_MARKS = 1 << 20 };

struct weighed_columns {
    hl_packed stack, region, blocked, weight;
};

static uint64_t microseconds(uint64_t ns)
{
    return ns / 1000;
}

static void pack_weighed(struct weighed_columns *columns, hl_id stack, hl_id region, bool blocked,
                         uint64_t weight)
{
    hl_pack_id(&columns->stack, stack);
    hl_pack_id(&columns->region, region);
    hl_pack(&columns->blocked, blocked);
    hl_pack(&columns->weight, weight);
}

static json_t *weighed_json(struct weighed_columns *columns)
{
    return json_pack("{so so so so}", "stack", hl_packed_json(&columns->stack), "region",
                     hl_packed_json(&columns->region), "blocked", hl_packed_json(&columns->blocked),
                     "weight", hl_packed_json(&columns->weight));
}

static json_t *samples_json(const struct hl_model *model)
{
    struct weighed_columns columns = {};
    hl_packed hits = {};

    HL_EACH(sample, model->samples) {
        pack_weighed(&columns, sample->stack, sample->region, sample->blocked, sample->weight);
        hl_pack(&hits, sample->hits);
    }
    json_t *samples = weighed_json(&columns);
    hl_json_set(samples, "hits", hl_packed_json(&hits));
    return samples;
}

struct mark_columns {
    struct weighed_columns weighed;
    hl_packed step, length, core;
};

/* Merges a thread's marks of one kind, STRIDE at a time, and returns how many are left. One of each
 * group is drawn by weight to stand for all: a fixed choice could keep step with the program. */
static size_t pack_marks(struct mark_columns *columns, const struct hl_model *model,
                         const struct hl_thread *thread, size_t stride)
{
    struct {
        size_t left, merged;
        uint64_t since_at, weight;
        const struct hl_timeline_mark *drawn;
    } kinds[2] = {};
    uint64_t previous_us = 0;
    size_t kept = 0;

    HL_EACH_IN(mark, model->marks, thread->marks)
        kinds[mark->blocked].left++;
    HL_EACH_IN(mark, model->marks, thread->marks) {
        typeof(&kinds[0]) kind = &kinds[mark->blocked];
        if (!kind->merged++)
            kind->since_at = mark->since_at;
        kind->weight += mark->weight;
        if (kind->merged == 1 ||
            hl_hash_pair(mark->at, mark->thread) % (kind->weight + 1) < mark->weight)
            kind->drawn = mark;
        if (--kind->left && kind->merged < stride)
            continue;

        uint64_t at_us = microseconds(mark->at);
        pack_weighed(&columns->weighed, kind->drawn->stack, kind->drawn->region, mark->blocked,
                     kind->weight);
        hl_pack(&columns->step, at_us - previous_us);
        hl_pack(&columns->length, at_us - microseconds(kind->since_at));
        hl_pack_id(&columns->core, mark->core == HL_UNKNOWN_CORE ? HL_NONE : mark->core);
        kind->merged = kind->weight = 0;
        previous_us = at_us;
        kept++;
    }
    return kept;
}

static json_t *spans_json(const struct hl_model *model)
{
    hl_packed thread = {}, region = {}, start = {}, length = {};

    HL_EACH(span, model->spans) {
        hl_pack_id(&thread, span->thread);
        hl_pack_id(&region, span->region);
        hl_pack(&start, microseconds(span->entered_at));
        hl_pack(&length, microseconds(span->left_at) - microseconds(span->entered_at));
    }
    return json_pack("{so so so so}", "thread", hl_packed_json(&thread), "region",
                     hl_packed_json(&region), "start", hl_packed_json(&start), "length",
                     hl_packed_json(&length));
}

/* A process is named only where its rank has several. */
static json_t *process_name_json(const struct hl_model *model, const struct hl_process *process)
{
    const char *program = process->notes[HL_NOTE_EXECUTABLE].at;

    if (model->ranks.at[process->rank].processes.count == 1)
        return json_string("");
    char *name = xasprintf("%s %u", program ? lbasename(program) : "pid", process->record.pid);
    json_t *text = hl_json_text(name);
    free(name);
    return text;
}

static json_t *thread_json(const struct hl_model *model, const struct hl_thread *thread,
                           size_t mark_count)
{
    const struct hl_process *process = &model->processes.at[thread->process];
    /* A new thread inherits its creator's name. */
    bool own_name = thread->name != model->threads.at[process->threads.first].name;

    return json_pack("{so sI so so sI sI sI sI}", "rank", hl_id_json(process->rank), "number",
                     (json_int_t)thread->number, "name", hl_json_text(own_name ? thread->name : ""),
                     "process", process_name_json(model, process), "start",
                     (json_int_t)microseconds(thread->started_at), "end",
                     (json_int_t)microseconds(thread->ended_at), "samples",
                     (json_int_t)thread->samples.count, "marks", (json_int_t)mark_count);
}

static json_t *unsampled_json(const struct hl_model *model)
{
    json_t *by_rank = json_array();

    HL_EACH(rank, model->ranks) {
        json_int_t unsampled_ns = 0;
        HL_EACH_IN(process, model->processes, rank->processes)
            unsampled_ns += process->unsampled_ns;
        json_array_append_new(by_rank, json_integer(unsampled_ns));
    }
    return by_rank;
}

void hl_draft_samples(struct hl_run_draft *draft)
{
    const struct hl_model *model = draft->model;
    size_t stride = model->marks.count / MOST_MARKS + 1;
    struct mark_columns columns = {};
    json_t *threads = json_array();

    HL_EACH(thread, model->threads)
        json_array_append_new(
            threads, thread_json(model, thread, pack_marks(&columns, model, thread, stride)));
    json_t *marks = weighed_json(&columns.weighed);
    hl_json_set(marks, "step", hl_packed_json(&columns.step));
    hl_json_set(marks, "length", hl_packed_json(&columns.length));
    hl_json_set(marks, "core", hl_packed_json(&columns.core));

    hl_json_set(draft->run, "from", json_integer(microseconds(model->from_at)));
    hl_json_set(draft->run, "to", json_integer(microseconds(model->to_at) + 1));
    hl_json_count(draft->run, "period", model->processes.at[0].record.period);
    hl_json_set(draft->run, "narrowed", json_boolean(model->narrowed));
    hl_json_set(draft->run, "thinned", json_boolean(stride > 1));
    hl_json_set(draft->run, "unsampled", unsampled_json(model));
    hl_json_set(draft->run, "threads", threads);
    hl_json_set(draft->run, "marks", marks);
    hl_json_set(draft->run, "samples", samples_json(model));
    hl_json_set(draft->run, "spans", spans_json(model));
}

/* Tables as CSV and JSON. Which fields a kind of table has does not depend on the job's size. */
#include "views/activities.h"
#include "views/report_parts.h"

#include <inttypes.h>

struct source {
    const struct hl_table *table;
    bool full_names;
};

static void add_loop(json_t *record, const struct hl_row *row)
{
    const struct hl_loop *loop = row->loop;

    hl_json_set(record, "last_line", row->last_line ? json_integer(row->last_line) : json_null());
    hl_json_set(record, "address", loop ? json_sprintf("0x%" PRIx64, loop->start) : json_null());
    hl_json_string(record, "arithmetic",
                   loop              ? loop->label
                   : row->lacks_code ? "unknown"
                                     : nullptr);
    hl_json_set(record, "vector_bits",
                loop && loop->arithmetic.vector_bits != HL_SCALABLE_BITS
                    ? json_integer(loop->arithmetic.vector_bits)
                    : json_null());
}

/* A row that stands for threads of several ranks has no rank, pid or tid. */
static void add_thread(json_t *record, const struct hl_model *model, hl_id id)
{
    const struct hl_thread *thread = id == HL_NONE ? &(struct hl_thread){} : &model->threads.at[id];
    bool pooled = thread->number == HL_POOLED_THREADS, one_rank = model->ranks.count == 1;

    hl_json_set(record, "thread", pooled ? json_null() : json_integer(thread->number));
    hl_json_string(record, "name", thread->name);
    hl_json_set(record, "pid",
                one_rank ? json_integer(model->processes.at[thread->process].record.pid)
                         : json_null());
    hl_json_set(record, "tid", one_rank && !pooled ? json_integer(thread->tid) : json_null());
}

static void add_rank(json_t *record, const struct hl_model *model, hl_id id)
{
    const struct hl_rank *rank = &model->ranks.at[id == HL_NONE ? 0 : id];
    const struct hl_process *primary = &model->processes.at[rank->processes.first];

    hl_json_count(record, "rank", rank->number);
    hl_json_string(record, "host", primary->notes[HL_NOTE_HOST].at);
    hl_json_count(record, "pid", primary->record.pid);
    hl_json_count(record, "threads", rank->threads.count);
    hl_json_weight(record, "elapsed", false, (double)primary->record.elapsed_ns);
}

static void add_region(json_t *record, const struct hl_model *model, const struct hl_row *row)
{
    hl_json_string(record, "region",
                   row->id == HL_NONE ? nullptr : model->regions.at[row->id].path);
    hl_json_count(record, "count", row->entries);
    hl_json_weight(record, "elapsed", false, (double)row->elapsed_ns);
    hl_json_weight(record, "per_visit", false,
                   row->entries ? (double)row->elapsed_ns / (double)row->entries : 0);
}

static void add_names(json_t *record, const struct source *source, const struct hl_row *row)
{
    const struct hl_model *model = source->table->model;
    enum hl_table_kind by = source->table->options.by;

    if (by == HL_BY_THREAD) {
        add_thread(record, model, row->id);
    } else if (by == HL_BY_RANK) {
        add_rank(record, model, row->id);
    } else if (by == HL_BY_REGION) {
        add_region(record, model, row);
    } else if (by == HL_BY_MODULE) {
        hl_json_string(record, "module",
                       row->id == HL_NONE ? nullptr : model->modules.at[row->id].name);
        hl_json_string(record, "path",
                       row->id == HL_NONE ? nullptr : model->modules.at[row->id].path);
    } else {
        hl_json_function(record, model, row->function, source->full_names);
        hl_json_place(record, row->file, row->line);
    }
    if (by == HL_BY_LOOP)
        add_loop(record, row);
    if (by == HL_BY_CALL_SITE)
        hl_json_string(record, "caller", hl_function_name(model, row->caller, source->full_names));
}

static json_t *make_record(size_t index, const void *context)
{
    static const struct hl_row blank = {.id = HL_NONE, .function = HL_NONE, .caller = HL_NONE};
    const struct source *source = context;
    const struct hl_table *table = source->table;
    const struct hl_row *row = index == HL_HEADER_ROW ? &blank : &table->rows.at[index];
    enum hl_table_kind by = table->options.by;
    json_t *record = json_object();

    add_names(record, source, row);
    hl_json_cost(record, table->model, &row->cost);
    if (by == HL_BY_THREAD || by == HL_BY_RANK)
        hl_json_activities(record, table->model, row->activities);
    if (by != HL_BY_RANK)
        hl_json_spread(record, table->model,
                       by != HL_BY_REGION &&
                           hl_job_scale(table->model, table->options.measure).events,
                       &row->cost.spread);
    return record;
}

void hl_print_table_records(FILE *stream, const struct hl_table *table,
                            const struct hl_report_options *options)
{
    hl_print_records(stream, options->format, hl_json_head(table->model),
                     hl_rows_within(table->rows.count, options->limit, options->format),
                     make_record, &(struct source){table, options->full_names});
}

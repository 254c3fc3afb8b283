#include "views/export/costs.h"
#include "views/export/slices.h"
#include "views/records.h"

#include <inttypes.h>
#include <libiberty/libiberty.h>

/* Real pids and tids repeat across hosts, so the trace numbers its own. */
struct lane {
    size_t pid, tid;
};

struct writer {
    const struct hl_model *model;
    FILE *stream;
    const char *separator;
    char **line_fields,
        **region_fields; /* the JSON of a slice but for its time; made on first use */
};

static void start_event(struct writer *writer, char phase, struct lane lane)
{
    fprintf(writer->stream, "%s{\"ph\":\"%c\",\"pid\":%zu,\"tid\":%zu,", writer->separator, phase,
            lane.pid, lane.tid);
    writer->separator = ",\n";
}

/* The members of OBJECT, which is freed, without its braces. */
static char *fields_of(json_t *object)
{
    char *fields = json_dumps(object, JSON_COMPACT | JSON_EMBED);

    if (!fields)
        xmalloc_failed(0);
    json_decref(object);
    return fields;
}

static void put_metadata(struct writer *writer, struct lane lane, const char *name, json_t *args)
{
    char *fields = fields_of(json_pack("{ss so}", "name", name, "args", args));

    start_event(writer, 'M', lane);
    fprintf(writer->stream, "%s}", fields);
    free(fields);
}

static void name_process(struct writer *writer, struct lane lane, const struct hl_process *process)
{
    const char *program = process->notes[HL_NOTE_EXECUTABLE].at;
    char *name = xasprintf("rank %u: %s, pid %u", process->record.rank,
                           program ? lbasename(program) : "?", process->record.pid);

    put_metadata(writer, lane, "process_name", json_pack("{so}", "name", hl_json_text(name)));
    put_metadata(writer, lane, "process_sort_index",
                 json_pack("{sI}", "sort_index", (json_int_t)lane.pid));
    free(name);
}

static void name_thread(struct writer *writer, struct lane lane, const struct hl_thread *thread)
{
    char *name =
        thread->number == HL_POOLED_THREADS
            ? xstrdup("other threads")
            : xasprintf("thread %u%s%s", thread->number, *thread->name ? ": " : "", thread->name);

    put_metadata(writer, lane, "thread_name", json_pack("{so}", "name", hl_json_text(name)));
    put_metadata(writer, lane, "thread_sort_index",
                 json_pack("{sI}", "sort_index", (json_int_t)lane.tid));
    free(name);
}

static json_t *describe_line(const struct hl_model *model, const struct hl_line *line)
{
    const struct hl_model_function *function = &model->functions.at[line->function];
    json_t *args = json_object();

    if (line->file) {
        hl_json_set(args, "file", hl_json_text(line->file));
        hl_json_set(args, "line", json_integer(line->number));
    }
    hl_json_set(args, "module", hl_json_text(model->modules.at[function->module].name));
    return json_pack("{so ss so}", "name", hl_json_text(function->name), "cat", "function", "args",
                     args);
}

static const char *slice_fields(struct writer *writer, const struct hl_slice *slice)
{
    const struct hl_model *model = writer->model;
    char **fields;

    switch (slice->kind) {
    case HL_SLICE_FUNCTION:
        fields = &writer->line_fields[slice->id];
        if (!*fields)
            *fields = fields_of(describe_line(model, &model->lines.at[slice->id]));
        return *fields;
    case HL_SLICE_REGION:
        fields = &writer->region_fields[slice->id];
        if (!*fields)
            *fields = fields_of(json_pack("{so ss}", "name",
                                          hl_json_text(model->regions.at[slice->id].name), "cat",
                                          "region"));
        return *fields;
    case HL_SLICE_CUT_OFF:
        return "\"name\":\"" HL_CUT_OFF_FRAME "\",\"cat\":\"note\"";
    case HL_SLICE_BLOCKED:
        return "\"name\":\"[blocked]\",\"cat\":\"note\"";
    default:
        return "\"name\":\"[between samples]\",\"cat\":\"note\"";
    }
}

static void put_slices(struct writer *writer, struct lane lane, const hl_slices *slices)
{
    HL_EACH(slice, *slices) {
        start_event(writer, 'X', lane);
        fprintf(writer->stream, "\"ts\":%" PRIu64 ",\"dur\":%" PRIu64 ",%s}", slice->start_us,
                slice->end_us - slice->start_us, slice_fields(writer, slice));
    }
}

static void put_cores(struct writer *writer, struct lane lane, const struct hl_thread *thread)
{
    unsigned core = HL_UNKNOWN_CORE;

    HL_EACH_IN(mark, writer->model->marks, thread->marks) {
        if (mark->core == core || mark->core == HL_UNKNOWN_CORE)
            continue;
        core = mark->core;
        start_event(writer, 'C', lane);
        fprintf(writer->stream, "\"ts\":%" PRIu64 ",\"name\":\"thread %u\",\"args\":{\"core\":%u}}",
                mark->at / 1000, thread->number, core);
    }
}

static void free_fields(char **fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(fields[i]);
    free(fields);
}

void hl_export_trace(const struct hl_export *export)
{
    const struct hl_model *model = export->model;
    struct writer writer = {model, export->stream, "\n",
                            .line_fields = xcalloc(model->lines.count, sizeof(char *)),
                            .region_fields = xcalloc(model->regions.count, sizeof(char *))};
    struct hl_range spans = {};
    hl_slices slices = {};

    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", export->stream);
    for (hl_id id = 0; id < model->threads.count; id++) {
        const struct hl_thread *thread = &model->threads.at[id];
        const struct hl_process *process = hl_process_of(model, id);
        struct lane lane = {thread->process + 1, model->processes.count + id + 1};

        spans = (struct hl_range){spans.first + spans.count, 0};
        while (spans.first + spans.count < model->spans.count &&
               model->spans.at[spans.first + spans.count].thread == id)
            spans.count++;
        if (id == process->threads.first)
            name_process(&writer, lane, process);
        name_thread(&writer, lane, thread);
        hl_slice_thread(export, id, spans, &slices);
        put_slices(&writer, lane, &slices);
        put_cores(&writer, lane, thread);
    }
    fputs("\n]}\n", export->stream);

    free(slices.at);
    free_fields(writer.line_fields, model->lines.count);
    free_fields(writer.region_fields, model->regions.count);
}

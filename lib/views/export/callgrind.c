#include "views/export/costs.h"

#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <string.h>

/* The cost of a frame itself, or of the calls from there to one function. */
struct entry {
    hl_id function, site, line;
    hl_id callee; /* or HL_NONE */
    struct hl_stack_cost cost;
};

struct writer {
    const struct hl_model *model;
    FILE *stream;
    HL_VECTOR(struct entry) entries;
    struct hl_map entry_ids;
    struct hl_stack_frames frames;
    hl_id *last_stack; /* by function: the latest stack that it was seen in */
    struct hl_strings objects, files, functions; /* the names written so far */
};

static struct hl_stack_cost *cost_at(struct writer *writer, const struct hl_stack_frame *frame,
                                     hl_id callee)
{
    hl_id *id = hl_map_slot(&writer->entry_ids, (uint64_t)frame->site << 32 | frame->line, callee);

    if (*id == HL_NONE) {
        *id = writer->entries.count;
        HL_PUSH(writer->entries,
                (struct entry){frame->function, frame->site, frame->line, callee, {}});
    }
    return &writer->entries.at[*id].cost;
}

/* Readers take a function's total from the calls to it, so under recursion only the outermost call
 * carries the cost. */
static void add_stack(struct writer *writer, hl_id stack, struct hl_stack_cost cost)
{
    hl_stack_frames(writer->model, stack, &writer->frames);
    const struct hl_stack_frame *frames = writer->frames.at;

    for (size_t i = writer->frames.count - 1; i > 0; i--) {
        hl_id callee = frames[i - 1].function;
        struct hl_stack_cost *call = cost_at(writer, &frames[i], callee);

        writer->last_stack[frames[i].function] = stack;
        if (writer->last_stack[callee] != stack)
            hl_stack_cost_add(call, cost);
    }
    hl_stack_cost_add(cost_at(writer, &frames[0], HL_NONE), cost);
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    if (a->function != b->function)
        return HL_COMPARE(a->function, b->function);
    return a->site != b->site ? HL_COMPARE(a->site, b->site) : HL_COMPARE(a->callee, b->callee);
}

/* "fn=(7) relax" the first time, and then "fn=(7)". */
static void put_name(struct writer *writer, const char *key, struct hl_strings *written,
                     const char *name)
{
    size_t known = written->texts.count;
    name = name && *name ? name : "???";
    hl_id id = hl_intern_id(written, name, strlen(name));

    fprintf(writer->stream, "%s=(%u)", key, id + 1);
    if (id == known) {
        char *line = hl_one_line(name);
        fprintf(writer->stream, " %s", line);
        free(line);
    }
    fputc('\n', writer->stream);
}

static void put_function(struct writer *writer, const struct hl_model_function *function,
                         bool called)
{
    put_name(writer, called ? "cob" : "ob", &writer->objects,
             writer->model->modules.at[function->module].path);
    put_name(writer, called ? "cfi" : "fl", &writer->files, function->file);
    put_name(writer, called ? "cfn" : "fn", &writer->functions, function->name);
}

static void put_cost(struct writer *writer, struct hl_stack_cost cost)
{
    fprintf(writer->stream, " %" PRIu64 " %" PRIu64, cost.weight, cost.hits);
    if (writer->model->blocked_weight)
        fprintf(writer->stream, " %" PRIu64, cost.blocked_ns);
    fputc('\n', writer->stream);
}

/* callgrind_annotate stumbles over a file that has calls alone. */
static void put_no_cost(struct writer *writer, uint32_t line)
{
    fprintf(writer->stream, "0 %u 0\n", line);
}

static void put_header(struct writer *writer)
{
    const struct hl_model *model = writer->model;
    const char *program = model->processes.at[0].notes[HL_NOTE_EXECUTABLE].at;
    char *command = hl_one_line(program ? program : "?");

    fprintf(writer->stream, "# callgrind format\nversion: 1\ncreator: hotline %s\ncmd: %s\n",
            HL_VERSION, command);
    fprintf(writer->stream, "positions: instr line\nevents: %s Samples%s\nsummary:",
            model->event ? "Events" : "CPU_ns", model->blocked_weight ? " Blocked_ns" : "");
    put_cost(writer, (struct hl_stack_cost){model->hits, model->weight, model->blocked_weight});
    free(command);
}

static void put_entries(struct writer *writer)
{
    const struct hl_model *model = writer->model;
    const char *file = nullptr;

    HL_EACH(entry, writer->entries) {
        const struct hl_line *line = &model->lines.at[entry->line];

        if (entry == writer->entries.at || entry->function != entry[-1].function) {
            fputc('\n', writer->stream);
            put_function(writer, &model->functions.at[entry->function], false);
            file = model->functions.at[entry->function].file;
            put_no_cost(writer, model->functions.at[entry->function].line);
        }
        if (line->file && line->file != file) {
            put_name(writer, "fi", &writer->files, file = line->file);
            put_no_cost(writer, line->number);
        }
        if (entry->callee != HL_NONE) {
            const struct hl_model_function *callee = &model->functions.at[entry->callee];
            put_function(writer, callee, true);
            /* Sampling counts no calls, and a count of 0 would make the cost the caller's own. */
            fprintf(writer->stream, "calls=1 0 %u\n", callee->line);
        }
        fprintf(writer->stream, "0x%" PRIx64 " %u", model->sites.at[entry->site].address,
                line->number);
        put_cost(writer, entry->cost);
    }
}

void hl_export_callgrind(const struct hl_export *export)
{
    const struct hl_model *model = export->model;
    struct writer writer = {model, export->stream,
                            .last_stack = hl_new_ids(model->functions.count)};
    struct hl_stack_cost *costs = hl_stack_costs(export);

    for (hl_id stack = 0; stack < model->stacks.count; stack++)
        if (!hl_stack_cost_is_zero(costs[stack]))
            add_stack(&writer, stack, costs[stack]);
    HL_SORT(writer.entries, compare_entries);
    put_header(&writer);
    put_entries(&writer);

    free(costs);
    free(writer.entries.at);
    free(writer.frames.at);
    free(writer.last_stack);
    hl_map_free(&writer.entry_ids);
    hl_strings_free(&writer.objects);
    hl_strings_free(&writer.files);
    hl_strings_free(&writer.functions);
}

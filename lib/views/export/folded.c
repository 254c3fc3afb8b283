#include "views/export/costs.h"

#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <string.h>

struct folded_line {
    const char *stack;
    struct hl_stack_cost cost;
};

struct folder {
    const struct hl_model *model;
    char **names; /* by function, made on first use */
    struct hl_stack_frames frames;
    HL_VECTOR(char) text;
    struct hl_strings stacks;
    HL_VECTOR(struct folded_line) lines; /* by id in stacks */
};

/* The format has no way to escape its separator. */
static const char *name_of(struct folder *folder, hl_id function)
{
    char **name = &folder->names[function];

    if (!*name) {
        *name = hl_one_line(folder->model->functions.at[function].name);
        for (char *c = *name; (c = strchr(c, ';'));)
            *c = ':';
    }
    return *name;
}

static void add_frame(struct folder *folder, const char *name)
{
    size_t length = strlen(name);

    HL_RESERVE(folder->text, folder->text.count + length + 1);
    if (folder->text.count)
        folder->text.at[folder->text.count++] = ';';
    memcpy(folder->text.at + folder->text.count, name, length);
    folder->text.count += length;
}

/* Stacks that differ only in their addresses come to the same text, and so to one line. */
static void add_stack(struct folder *folder, hl_id stack, struct hl_stack_cost cost)
{
    folder->text.count = 0;
    if (folder->model->stacks.at[stack].end != HL_STACK_WHOLE)
        add_frame(folder, HL_CUT_OFF_FRAME);
    hl_stack_frames(folder->model, stack, &folder->frames);
    for (size_t i = folder->frames.count; i--;)
        add_frame(folder, name_of(folder, folder->frames.at[i].function));

    hl_id id = hl_intern_id(&folder->stacks, folder->text.at, folder->text.count);
    if (id == folder->lines.count)
        HL_PUSH(folder->lines, (struct folded_line){.stack = folder->stacks.texts.at[id]});
    hl_stack_cost_add(&folder->lines.at[id].cost, cost);
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(((const struct folded_line *)a)->stack, ((const struct folded_line *)b)->stack);
}

static uint64_t count_of(const struct hl_export *export, struct hl_stack_cost cost)
{
    if (export->count == HL_COUNT_SAMPLES)
        return cost.hits;
    if (export->count == HL_COUNT_CPU && export->model->event)
        return cost.weight;
    return ((export->count == HL_COUNT_CPU ? cost.weight : cost.blocked_ns) + 500) / 1000;
}

void hl_export_folded(const struct hl_export *export)
{
    const struct hl_model *model = export->model;
    struct folder folder = {model, .names = xcalloc(model->functions.count, sizeof(char *))};
    struct hl_stack_cost *costs = hl_stack_costs(export);

    for (hl_id stack = 0; stack < model->stacks.count; stack++)
        if (!hl_stack_cost_is_zero(costs[stack]))
            add_stack(&folder, stack, costs[stack]);
    HL_SORT(folder.lines, compare_lines);
    HL_EACH(line, folder.lines) {
        uint64_t count = count_of(export, line->cost);
        if (count)
            fprintf(export->stream, "%s %" PRIu64 "\n", line->stack, count);
    }

    for (size_t i = 0; i < model->functions.count; i++)
        free(folder.names[i]);
    free(folder.names);
    free(folder.frames.at);
    free(folder.text.at);
    free(folder.lines.at);
    hl_strings_free(&folder.stacks);
    free(costs);
}

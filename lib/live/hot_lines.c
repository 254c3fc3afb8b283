#include "live/hot_lines.h"

#include "base/clock.h"
#include "base/figures.h"
#include "live/phrases.h"
#include "views/grid.h"

#include <libiberty/libiberty.h>
#include <string.h>

/* A call into MPI, OpenMP or a lock counts at the line that makes it. */
struct hot_line {
    hl_id line;
    hl_id call; /* a function, or HL_NONE */
    uint64_t weight, recent_weight;
};

typedef HL_VECTOR(struct hot_line) hot_lines;

static struct hot_line hot_line_of(const struct hl_model *model, hl_id stack)
{
    hl_id folded = model->stacks.at[stack].folded;
    hl_id calling_line = model->stacks.at[stack].activity == HL_ACTIVITY_WORK
                             ? HL_NONE
                             : hl_stack_calling_line(model, stack);

    if (calling_line == HL_NONE)
        return (struct hot_line){.line = hl_stack_line(model, folded), .call = HL_NONE};
    return (struct hot_line){.line = calling_line, .call = hl_stack_call(model, stack)};
}

static hot_lines add_up(const struct hl_model *model)
{
    struct hl_map indices = {};
    hot_lines lines = {};

    HL_EACH(sample, model->samples) {
        if (sample->blocked)
            continue;
        struct hot_line line = hot_line_of(model, sample->stack);
        hl_id *index = hl_map_slot(&indices, line.line, line.call);
        if (*index == HL_NONE) {
            *index = lines.count;
            HL_PUSH(lines, line);
        }
        lines.at[*index].weight += sample->weight;
    }
    hl_map_free(&indices);
    return lines;
}

static struct hl_phrase name_function(const struct hl_model *model, const struct hot_line *line)
{
    const char *function = model->functions.at[model->lines.at[line->line].function].short_name;

    if (line->call == HL_NONE)
        return hl_phrase_of("%s", function);
    return hl_phrase_of("%s <- %s", model->functions.at[line->call].short_name, function);
}

/* Each model numbers its lines anew, so they are remembered by name. */
static uint64_t *remembered_weight(struct hl_hot_lines_memory *memory, const struct hl_model *model,
                                   const struct hot_line *hot)
{
    const struct hl_line *line = &model->lines.at[hot->line];
    const struct hl_model_function *function = &model->functions.at[line->function];
    char *key = xasprintf("%s\n%s\n%s\n%s\n%u", name_function(model, hot).text,
                          function->linkage_name, model->modules.at[function->module].path,
                          line->file ? line->file : "", line->number);
    hl_id id = hl_intern_id(&memory->keys, key, strlen(key));

    free(key);
    while (memory->weights.count <= id)
        HL_PUSH(memory->weights, 0);
    return &memory->weights.at[id];
}

static int hottest_first(const void *left, const void *right)
{
    const struct hot_line *a = left, *b = right;

    if (a->recent_weight != b->recent_weight)
        return HL_COMPARE(b->recent_weight, a->recent_weight);
    return a->weight != b->weight ? HL_COMPARE(b->weight, a->weight) : HL_COMPARE(a->line, b->line);
}

static void print_heading(struct hl_terminal *out, const struct hl_model *model)
{
    hl_print(out, HL_BOLD, "hotline: %s, ", hl_name_program(&model->processes.at[0]));
    if (model->ranks.count < model->rank_count)
        hl_print(out, HL_BOLD, "%zu of ", model->ranks.count);
    if (model->rank_count > 1)
        hl_print(out, HL_BOLD, "%s, ", hl_show_counted(model->rank_count, "rank").text);
    hl_print(out, HL_BOLD, "running for %s, %s\n",
             hl_show_seconds((double)model->elapsed_ns / HL_NS_PER_S).text,
             hl_show_counted(model->hits, "sample").text);
    hl_end_line(out);
}

static void add_row(struct hl_grid *grid, const struct hl_model *model, const struct hot_line *line,
                    uint64_t recent_weight)
{
    double now = recent_weight ? (double)line->recent_weight / (double)recent_weight : 0;

    hl_grid_text(grid, hl_heat(now), hl_show_share(now).text);
    hl_grid_text(grid, HL_PLAIN, hl_show_share((double)line->weight / (double)model->weight).text);
    hl_grid_text(grid, HL_PLAIN,
                 model->event ? hl_show_count(line->weight).text
                              : hl_show_seconds_beside((double)line->weight / HL_NS_PER_S,
                                                       (double)model->weight / HL_NS_PER_S)
                                    .text);
    hl_grid_text(grid, HL_PLAIN, name_function(model, line).text);
    hl_grid_text(grid, HL_PLAIN, hl_name_line(model, line->line).text);
    hl_grid_text(grid, HL_CODE, hl_source_text(model, line->line));
}

void hl_print_hot_lines(struct hl_terminal *out, const struct hl_model *model, size_t row_count,
                        struct hl_hot_lines_memory *memory)
{
    hot_lines lines = add_up(model);
    uint64_t recent_weight = 0;
    struct hl_grid grid = {};

    HL_EACH(line, lines) {
        uint64_t *before = remembered_weight(memory, model, line);
        line->recent_weight = line->weight - HL_MIN(*before, line->weight);
        recent_weight += line->recent_weight;
        *before = line->weight;
    }
    HL_SORT(lines, hottest_first);
    print_heading(out, model);
    hl_grid_column(&grid, HL_FIT_RIGHT, "now");
    hl_grid_column(&grid, HL_FIT_RIGHT, "so far");
    hl_grid_column(&grid, HL_FIT_RIGHT, model->event ? model->event : "CPU time");
    hl_grid_column(&grid, HL_FIT_NAME, "function");
    hl_grid_column(&grid, HL_FIT_PATH, "line");
    hl_grid_optional_column(&grid, HL_FIT_LEFT, "source");
    for (size_t i = 0; model->weight && i < HL_MIN(lines.count, row_count); i++)
        add_row(&grid, model, &lines.at[i], recent_weight);
    hl_grid_print(&grid, out);
    free(lines.at);
}

void hl_hot_lines_forget(struct hl_hot_lines_memory *memory)
{
    hl_strings_free(&memory->keys);
    free(memory->weights.at);
}

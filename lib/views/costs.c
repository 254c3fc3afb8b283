#include "views/costs.h"

#include "base/clock.h"
#include "views/labels.h"
#include "views/sentence.h"

#include <math.h>
#include <string.h>

struct hl_scale hl_job_scale(const struct hl_model *model, enum hl_measure measure)
{
    if (hl_measure_is_blocked(measure))
        return (struct hl_scale){.largest = (double)model->blocked_weight};
    return (struct hl_scale){.events = model->event != nullptr, .largest = (double)model->weight};
}

struct hl_scale hl_rank_scale(const struct hl_model *model, enum hl_measure measure)
{
    struct hl_scale scale = hl_job_scale(model, measure);

    scale.largest /= (double)model->ranks.count;
    return scale;
}

struct hl_figure hl_show_weight(struct hl_scale scale, double weight)
{
    if (weight == 0)
        return (struct hl_figure){"-"};
    if (scale.events)
        return hl_show_count((uint64_t)(weight + 0.5));
    return hl_show_seconds_beside(weight / HL_NS_PER_S, scale.largest / HL_NS_PER_S);
}

void hl_weight_cell(struct hl_grid *grid, const struct hl_model *model, enum hl_measure measure,
                    uint64_t weight)
{
    hl_grid_text(grid, weight ? HL_PLAIN : HL_DIM,
                 hl_show_weight(hl_job_scale(model, measure), (double)weight).text);
}

void hl_share_cell(struct hl_grid *grid, double share)
{
    hl_grid_text(grid, share > 0 ? hl_heat(share) : HL_DIM,
                 share > 0 ? hl_show_share(share).text : "-");
}

void hl_spread_columns(struct hl_grid *grid, const struct hl_model *model)
{
    static const char *const titles[] = {"min", "mean", "max", "rank"};

    for (size_t i = 0; model->ranks.count > 1 && i < HL_COUNT_OF(titles); i++)
        hl_grid_column(grid, HL_FIT_RIGHT, titles[i]);
}

void hl_spread_cells(struct hl_grid *grid, const struct hl_model *model, struct hl_scale scale,
                     const struct hl_spread *spread)
{
    const double weights[] = {(double)spread->min, spread->mean, (double)spread->max};

    if (model->ranks.count < 2)
        return;
    for (size_t i = 0; i < HL_COUNT_OF(weights); i++) {
        struct hl_figure figure = hl_show_weight(scale, weights[i]);
        if (i + 1 < HL_COUNT_OF(weights)) /* one unit is enough for the three */
            *strchrnul(figure.text, ' ') = '\0';
        hl_grid_text(grid, HL_PLAIN, spread->max ? figure.text : nullptr);
    }
    if (spread->max)
        hl_grid_cell(grid, HL_DIM, "%u", model->ranks.at[spread->max_rank].number);
    else
        hl_grid_text(grid, HL_DIM, nullptr);
}

void hl_print_heading(struct hl_terminal *out, const struct hl_model *model, const char *title)
{
    struct hl_figure weight = hl_show_weight(hl_job_scale(model, HL_SELF), (double)model->weight);
    struct hl_sentence heading = {};

    hl_sentence_add(&heading, "%s: %s %s%s in %s", title, model->weight ? weight.text : "no",
                    model->weight && !model->event ? "of " : "",
                    model->event ? model->event : "CPU time",
                    hl_show_counted(model->hits, "sample").text);
    if (model->ranks.count < model->rank_count)
        hl_sentence_add(&heading, ", %s of %s", hl_show_count(model->ranks.count).text,
                        hl_show_counted(model->rank_count, "rank").text);
    else if (model->ranks.count > 1)
        hl_sentence_add(&heading, ", %s", hl_show_counted(model->ranks.count, "rank").text);
    if (model->from_at || model->to_at < model->elapsed_ns)
        hl_sentence_add(&heading, ", from %s to %s", hl_show_ns(model->from_at).text,
                        hl_show_ns(model->to_at).text);
    else if (model->narrowed)
        hl_sentence_add(&heading, ", filtered");
    hl_sentence_print(&heading, out, HL_BOLD);
}

void hl_json_weight(json_t *record, const char *name, bool events, double weight)
{
    char field[64];

    snprintf(field, sizeof field, "%s_%s", name, events ? "events" : "s");
    hl_json_set(record, field,
                events && weight == floor(weight) && fabs(weight) < 0x1p53
                    ? json_integer((json_int_t)weight)
                    : hl_json_number(events ? weight : weight / HL_NS_PER_S));
}

static json_t *json_percent(const struct hl_model *model, const struct hl_cost *cost,
                            enum hl_measure measure)
{
    return hl_json_number(round(1e6 * hl_share_of(model, measure, cost->of[measure].weight)) / 1e4);
}

void hl_json_cost(json_t *record, const struct hl_model *model, const struct hl_cost *cost)
{
    hl_json_weight(record, "self", model->event, (double)cost->of[HL_SELF].weight);
    hl_json_weight(record, "total", model->event, (double)cost->of[HL_TOTAL].weight);
    hl_json_set(record, "self_percent", json_percent(model, cost, HL_SELF));
    hl_json_set(record, "total_percent", json_percent(model, cost, HL_TOTAL));
    hl_json_count(record, "self_hits", cost->of[HL_SELF].hits);
    hl_json_count(record, "total_hits", cost->of[HL_TOTAL].hits);
    if (model->blocked_hits) {
        hl_json_weight(record, "blocked_self", false, (double)cost->of[HL_BLOCKED_SELF].weight);
        hl_json_weight(record, "blocked_total", false, (double)cost->of[HL_BLOCKED_TOTAL].weight);
    }
}

void hl_json_spread(json_t *record, const struct hl_model *model, bool events,
                    const struct hl_spread *spread)
{
    hl_json_weight(record, "min", events, (double)spread->min);
    hl_json_weight(record, "mean", events, spread->mean);
    hl_json_weight(record, "max", events, (double)spread->max);
    hl_json_count(record, "max_rank", model->ranks.at[spread->max_rank].number);
}

void hl_json_function(json_t *record, const struct hl_model *model, hl_id id, bool full_names)
{
    hl_json_string(record, "function", hl_function_name(model, id, full_names));
    hl_json_string(record, "full_name", hl_function_name(model, id, true));
    hl_json_string(record, "module",
                   id == HL_NONE ? nullptr
                                 : model->modules.at[model->functions.at[id].module].name);
}

void hl_json_place(json_t *record, const char *file, uint32_t line)
{
    hl_json_string(record, "file", file);
    hl_json_set(record, "line", line ? json_integer(line) : json_null());
}

json_t *hl_json_head(const struct hl_model *model)
{
    json_t *head = json_object(), *problems = json_array();

    hl_json_count(head, "ranks", model->ranks.count);
    hl_json_weight(head, "elapsed", false, (double)model->elapsed_ns);
    hl_json_count(head, "samples", model->hits);
    hl_json_string(head, "event", model->event);
    hl_json_weight(head, "sampled", model->event, (double)model->weight);
    hl_json_weight(head, "blocked", false, (double)model->blocked_weight);
    HL_EACH(problem, model->problems)
        json_array_append_new(problems, hl_json_text(problem->text));
    hl_json_set(head, "problems", problems);
    return head;
}

#include "views/costs.h"
#include "views/diff.h"
#include "views/report.h"

struct source {
    const struct hl_diff *diff;
    bool full_names;
};

static void add_figures(json_t *record, const struct hl_diff *diff, const struct hl_change *change)
{
    bool events = hl_job_scale(diff->tables[HL_AFTER].model, diff->options.measure).events;

    hl_json_weight(record, "before", events, (double)change->amounts[HL_BEFORE].weight);
    hl_json_weight(record, "after", events, (double)change->amounts[HL_AFTER].weight);
    hl_json_weight(record, "change", events, change->change);
    hl_json_weight(record, "noise", events, change->noise);
    hl_json_set(record, "significant", json_boolean(change->significant));
}

static const char *loop_label(const struct hl_row *row)
{
    return row && row->loop ? row->loop->label : nullptr;
}

static json_t *make_record(size_t index, const void *context)
{
    static const struct hl_row no_row = {.function = HL_NONE};
    static const struct hl_change blank = {.rows = {&no_row}};
    const struct source *source = context;
    const struct hl_diff *diff = source->diff;
    const struct hl_change *change = index == HL_HEADER_ROW ? &blank : &diff->changes.at[index];
    const struct hl_row *row = change->rows[hl_naming_side(change)],
                        *before = change->rows[HL_BEFORE];
    json_t *record = json_object();

    hl_json_function(record, diff->tables[hl_naming_side(change)].model, row->function,
                     source->full_names);
    hl_json_place(record, row->file, row->line);
    hl_json_set(record, "line_before",
                before && before->line ? json_integer(before->line) : json_null());
    add_figures(record, diff, change);
    if (diff->options.by == HL_BY_LOOP) {
        hl_json_string(record, "arithmetic_before", loop_label(before));
        hl_json_string(record, "arithmetic_after", loop_label(change->rows[HL_AFTER]));
    }
    return record;
}

void hl_print_diff_records(FILE *stream, const struct hl_diff *diff,
                           const struct hl_diff_view *view)
{
    json_t *head = json_object();

    hl_json_set(head, "before", hl_json_head(diff->tables[HL_BEFORE].model));
    hl_json_set(head, "after", hl_json_head(diff->tables[HL_AFTER].model));
    hl_json_set(head, "variation_percent", hl_json_number(100 * diff->options.variation));
    add_figures(head, diff, &diff->whole);
    hl_print_records(stream, view->format, head,
                     hl_rows_within(diff->changes.count, view->limit, view->format), make_record,
                     &(struct source){diff, view->full_names});
}

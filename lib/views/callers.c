#include "views/callers.h"

#include "analysis/source_text.h"
#include "views/costs.h"
#include "views/notes.h"

struct page {
    const struct hl_model *model;
    const struct hl_report_options *options;
    hl_id function;
    struct hl_neighbours neighbours;
    size_t callers, callees; /* that are shown */
};

/* The function itself, then its callers, then its callees. */
static json_t *make_record(size_t index, const void *context)
{
    const struct page *page = context;
    const struct hl_model_function *function = &page->model->functions.at[page->function];
    struct hl_row row = {.function = page->function,
                         .file = function->file,
                         .line = function->line,
                         .cost = page->neighbours.cost};
    const char *role = "function";
    json_t *record = json_object();

    if (index != HL_HEADER_ROW && index > page->callers) {
        role = "callee";
        row = page->neighbours.callees.rows.at[index - 1 - page->callers];
    } else if (index != HL_HEADER_ROW && index > 0) {
        role = "caller";
        row = page->neighbours.callers.rows.at[index - 1];
    }
    hl_json_string(record, "role", role);
    hl_json_function(record, page->model, row.function, page->options->full_names);
    hl_json_place(record, row.file, row.line);
    hl_json_cost(record, page->model, &row.cost);
    hl_json_spread(record, page->model, page->model->event, &row.cost.spread);
    return record;
}

static void add_call(struct hl_grid *grid, struct hl_labels *labels, const struct hl_row *row)
{
    const struct hl_model *model = labels->model;

    hl_share_cell(grid, hl_share_of(model, HL_TOTAL, row->cost.of[HL_TOTAL].weight));
    hl_weight_cell(grid, model, HL_TOTAL, row->cost.of[HL_TOTAL].weight);
    hl_spread_cells(grid, model, hl_rank_scale(model, HL_TOTAL), &row->cost.spread);
    if (model->blocked_hits)
        hl_weight_cell(grid, model, HL_BLOCKED_TOTAL, row->cost.of[HL_BLOCKED_TOTAL].weight);
    if (row->function == HL_NONE) {
        hl_grid_text(grid, HL_DIM, "(the stack ends here)");
        hl_grid_end_row(grid);
        return;
    }
    hl_id calling_module = model->functions.at[model->lines.at[row->id].function].module;
    hl_grid_text(grid, HL_PLAIN, hl_function_label(labels, row->function));
    hl_grid_text(grid, HL_CODE, hl_place_label(labels, row->file, row->line, 0));
    hl_grid_text(grid, HL_DIM, hl_trusted_source(model, calling_module, row->file, row->line));
}

static void print_calls(struct hl_terminal *out, struct hl_labels *labels,
                        const struct hl_table *table, size_t shown, const char *title)
{
    struct hl_grid grid = {};

    hl_grid_column(&grid, HL_FIT_RIGHT, "share");
    hl_grid_column(&grid, HL_FIT_RIGHT, "total");
    hl_spread_columns(&grid, table->model);
    if (table->model->blocked_hits)
        hl_grid_column(&grid, HL_FIT_RIGHT, "blocked");
    hl_grid_column(&grid, HL_FIT_NAME, title);
    hl_grid_column(&grid, HL_FIT_PATH, "at");
    hl_grid_optional_column(&grid, HL_FIT_LEFT, "");
    for (size_t row = 0; row < shown; row++)
        add_call(&grid, labels, &table->rows.at[row]);
    hl_end_line(out);
    hl_grid_print(&grid, out);
    if (!shown)
        hl_print_note(out, "No sample fell in a function that it calls.");
    if (shown < table->rows.count)
        hl_note_more_rows(out, table->rows.count - shown, 0);
}

static void print_title(struct hl_terminal *out, struct hl_labels *labels, const struct page *page)
{
    const struct hl_model *model = page->model;
    const struct hl_model_function *function = &model->functions.at[page->function];
    const struct hl_amount *of = page->neighbours.cost.of;
    struct hl_scale scale = hl_job_scale(model, HL_SELF);

    hl_print_wrapped(out, HL_BOLD, "%s  (%s%s%s)", hl_function_label(labels, page->function),
                     hl_place_label(labels, function->file, function->line, 0),
                     function->file ? ", " : "", model->modules.at[function->module].name);
    hl_print(out, HL_PLAIN, "  %s%s", model->event ? model->event : "", model->event ? ": " : "");
    for (int measure = HL_TOTAL; measure >= HL_SELF; measure--)
        hl_print(out, HL_PLAIN, "%s %s (%s)", measure == HL_TOTAL ? "total" : ", self",
                 of[measure].weight ? hl_show_weight(scale, (double)of[measure].weight).text : "0",
                 hl_show_share(hl_share_of(model, measure, of[measure].weight)).text);
    if (of[HL_BLOCKED_TOTAL].weight)
        hl_print(out, HL_PLAIN, ", blocked %s", hl_show_ns(of[HL_BLOCKED_TOTAL].weight).text);
    hl_end_line(out);
}

static void print_text(FILE *stream, const struct page *page)
{
    struct hl_terminal out = hl_terminal_for_names(stream, page->options->full_names);
    struct hl_labels labels = hl_labels_of(page->model, page->options->full_names);

    print_title(&out, &labels, page);
    print_calls(&out, &labels, &page->neighbours.callers, page->callers, "callers");
    print_calls(&out, &labels, &page->neighbours.callees, page->callees, "callees");
    hl_print_footnotes(&out, &labels, false);
    hl_labels_free(&labels);
}

void hl_print_callers(FILE *stream, const struct hl_model *model, hl_id function,
                      const struct hl_report_options *options)
{
    struct page page = {.model = model,
                        .options = options,
                        .function = function,
                        .neighbours = hl_neighbours_of(model, function, options->table.internals)};

    page.callers =
        hl_rows_within(page.neighbours.callers.rows.count, options->limit, options->format);
    page.callees =
        hl_rows_within(page.neighbours.callees.rows.count, options->limit, options->format);
    if (options->format == HL_AS_TEXT)
        print_text(stream, &page);
    else
        hl_print_records(stream, options->format, hl_json_head(model),
                         1 + page.callers + page.callees, make_record, &page);
    free(page.neighbours.callers.rows.at);
    free(page.neighbours.callees.rows.at);
}

/* Text tables whose rows are code: functions, lines, loops, modules and calls. */
#include "analysis/source_text.h"

#include "views/report_parts.h"

#include <inttypes.h>
#include <string.h>

static bool is_of_calls(const struct hl_table *table)
{
    return table->options.by == HL_BY_CALL || table->options.by == HL_BY_CALL_SITE;
}

/* The measure that sorts the table comes first, with its share and its spread. */
static enum hl_measure other_measure(enum hl_measure measure)
{
    static const enum hl_measure others[] = {[HL_SELF] = HL_TOTAL,
                                             [HL_TOTAL] = HL_SELF,
                                             [HL_BLOCKED_SELF] = HL_BLOCKED_TOTAL,
                                             [HL_BLOCKED_TOTAL] = HL_BLOCKED_SELF};
    return others[measure];
}

static const char *measure_title(enum hl_measure measure)
{
    return measure == HL_SELF || measure == HL_BLOCKED_SELF ? "self" : "total";
}

/* On a narrow screen, the place matters more than a sum that the mean over ranks implies. */
static void add_cost_columns(struct hl_grid *grid, const struct hl_table *table)
{
    enum hl_measure measure = table->options.measure;
    enum hl_table_kind by = table->options.by;
    bool has_place = by == HL_BY_LINE || by == HL_BY_LOOP || by == HL_BY_CALL_SITE;

    hl_grid_column(grid, HL_FIT_RIGHT, "share");
    hl_grid_column(grid, HL_FIT_RIGHT, is_of_calls(table) ? "total" : measure_title(measure));
    hl_grid_optional_if(grid, has_place && table->model->ranks.count > 1);
    hl_spread_columns(grid, table->model);
    if (!is_of_calls(table)) {
        hl_grid_column(grid, HL_FIT_RIGHT, measure_title(other_measure(measure)));
        hl_grid_optional_if(grid, has_place);
    }
}

static void add_cost_cells(struct hl_grid *grid, const struct hl_table *table,
                           const struct hl_cost *cost)
{
    const struct hl_model *model = table->model;
    enum hl_measure measure = table->options.measure, other = other_measure(measure);

    hl_share_cell(grid, hl_share_of(model, measure, cost->of[measure].weight));
    hl_weight_cell(grid, model, measure, cost->of[measure].weight);
    hl_spread_cells(grid, model, hl_rank_scale(model, measure), &cost->spread);
    if (!is_of_calls(table))
        hl_weight_cell(grid, model, other, cost->of[other].weight);
}

enum field { END, FUNCTION, PLACE, MODULE, MODULE_PATH, SOURCE, VECTORS, CALLER };

static const struct column {
    enum field field;
    const char *title;
    enum hl_fit fit;
    bool optional;
} columns[][5] = {
    [HL_BY_FUNCTION] = {{FUNCTION, "function", HL_FIT_NAME, false},
                        {MODULE, "module", HL_FIT_LEFT, true},
                        {PLACE, "defined at", HL_FIT_PATH, true}},
    [HL_BY_LINE] = {{PLACE, "line", HL_FIT_PATH, false},
                    {FUNCTION, "function", HL_FIT_NAME, false},
                    {SOURCE, "source", HL_FIT_LEFT, true}},
    [HL_BY_LOOP] = {{PLACE, "loop", HL_FIT_PATH, false},
                    {FUNCTION, "function", HL_FIT_NAME, false},
                    {VECTORS, "arithmetic", HL_FIT_LEFT, false}},
    [HL_BY_MODULE] = {{MODULE, "module", HL_FIT_NAME, false},
                      {MODULE_PATH, "path", HL_FIT_PATH, true}},
    [HL_BY_CALL] = {{FUNCTION, "call", HL_FIT_NAME, false}},
    [HL_BY_CALL_SITE] = {{FUNCTION, "call", HL_FIT_NAME, false},
                         {PLACE, "line", HL_FIT_PATH, false},
                         {CALLER, "called from", HL_FIT_NAME, false}},
};

/* An outer loop without samples of its own gets no label, and a narrow screen just "128-bit". */
static void add_arithmetic(struct hl_sheet *sheet, const struct hl_row *row)
{
    const char *label = row->loop && row->cost.of[HL_SELF].hits ? row->loop->label : "";
    size_t length = sheet->out->width < HL_ROOMY_WIDTH ? strcspn(label, " ") : strlen(label);

    hl_grid_cell(&sheet->grid, row->loop && row->loop->arithmetic.vector_bits ? HL_GOOD : HL_PLAIN,
                 "%.*s", (int)length, label);
}

static void add_field(struct hl_sheet *sheet, const struct hl_row *row, enum field field)
{
    const struct hl_model *model = sheet->table->model;
    const struct hl_module *module = &model->modules.at[row->module];
    bool outside_loops = sheet->table->options.by == HL_BY_LOOP && !row->loop;
    struct hl_grid *grid = &sheet->grid;

    if (field == FUNCTION || field == CALLER)
        hl_grid_text(
            grid, HL_PLAIN,
            hl_function_label(sheet->labels, field == CALLER ? row->caller : row->function));
    else if (field == MODULE)
        hl_grid_text(grid, row->function == HL_NONE ? HL_PLAIN : HL_DIM, module->name);
    else if (field == MODULE_PATH)
        hl_grid_text(grid, HL_DIM, module->path);
    else if (field == SOURCE)
        hl_grid_text(grid, HL_DIM, hl_trusted_source(model, row->module, row->file, row->line));
    else if (field == VECTORS)
        add_arithmetic(sheet, row);
    else if (outside_loops)
        hl_grid_text(grid, HL_DIM, row->lacks_code ? "(not examined)" : "(no loop)");
    else if (row->loop && !row->file)
        hl_grid_cell(grid, HL_CODE, "0x%" PRIx64, row->loop->start);
    else
        hl_grid_text(grid, HL_CODE,
                     hl_place_label(sheet->labels, row->file, row->line, row->last_line));
}

void hl_print_code_table(struct hl_sheet *sheet)
{
    const struct hl_table *table = sheet->table;
    const struct column *first = columns[table->options.by];
    size_t shown = hl_rows_within(table->rows.count, sheet->limit, HL_AS_TEXT);

    add_cost_columns(&sheet->grid, table);
    for (const struct column *column = first; column->field != END; column++) {
        hl_grid_column(&sheet->grid, column->fit, column->title);
        hl_grid_optional_if(&sheet->grid, column->optional);
    }
    for (const struct hl_row *row = table->rows.at; row < table->rows.at + shown; row++) {
        add_cost_cells(&sheet->grid, table, &row->cost);
        for (const struct column *column = first; column->field != END; column++)
            add_field(sheet, row, column->field);
    }
    hl_finish_sheet(sheet, shown);
}

/* Text tables of threads and regions. */
#include "views/activities.h"

#include "views/report_parts.h"

static void add_thread_name(struct hl_sheet *sheet, const struct hl_thread *thread)
{
    const struct hl_model *model = sheet->table->model;
    bool pooled = thread->number == HL_POOLED_THREADS, one_rank = model->ranks.count == 1;
    struct hl_grid *grid = &sheet->grid;

    if (pooled)
        hl_grid_text(grid, HL_PLAIN, "others");
    else
        hl_grid_cell(grid, HL_PLAIN, "%u", thread->number);
    hl_grid_text(grid, HL_PLAIN, thread->name);
    if (one_rank && model->processes.count > 1)
        hl_grid_cell(grid, HL_DIM, "%u", model->processes.at[thread->process].record.pid);
    else
        hl_grid_text(grid, HL_DIM, nullptr);
    if (one_rank && !pooled)
        hl_grid_cell(grid, HL_DIM, "%u", thread->tid);
    else
        hl_grid_text(grid, HL_DIM, nullptr);
}

void hl_print_thread_table(struct hl_sheet *sheet)
{
    const struct hl_table *table = sheet->table;
    const struct hl_model *model = table->model;
    size_t shown = hl_rows_within(table->rows.count, sheet->limit, HL_AS_TEXT);
    struct hl_grid *grid = &sheet->grid;
    bool worth_a_column[HL_ACTIVITY_COUNT] = {false};

    HL_EACH(row, table->rows)
        for (int activity = HL_ACTIVITY_WORK + 1; activity < HL_ACTIVITY_COUNT; activity++)
            if (row->activities[activity])
                worth_a_column[activity] = worth_a_column[HL_ACTIVITY_WORK] = true;
    hl_grid_column(grid, HL_FIT_RIGHT, "thread");
    hl_grid_column(grid, HL_FIT_LEFT, "name");
    hl_grid_column(grid, HL_FIT_RIGHT, "pid");
    hl_grid_column(grid, HL_FIT_RIGHT, "tid");
    hl_grid_column(grid, HL_FIT_RIGHT, "share");
    hl_grid_column(grid, HL_FIT_RIGHT, model->event ? "events" : "CPU");
    hl_spread_columns(grid, model);
    for (int activity = 0; activity < HL_ACTIVITY_COUNT; activity++)
        hl_grid_optional_column(grid, HL_FIT_RIGHT, hl_activity_title(activity));

    for (const struct hl_row *row = table->rows.at; row < table->rows.at + shown; row++) {
        add_thread_name(sheet, &model->threads.at[row->id]);
        hl_share_cell(grid, hl_share_of(model, HL_SELF, row->cost.of[HL_SELF].weight));
        hl_weight_cell(grid, model, HL_SELF, row->cost.of[HL_SELF].weight);
        hl_spread_cells(grid, model, hl_rank_scale(model, table->options.measure),
                        &row->cost.spread);
        for (int activity = 0; activity < HL_ACTIVITY_COUNT; activity++)
            if (worth_a_column[activity])
                hl_weight_cell(grid, model, hl_activity_measure(activity),
                               row->activities[activity]);
            else
                hl_grid_text(grid, HL_PLAIN, nullptr);
    }
    hl_finish_sheet(sheet, shown);
}

static void add_region(struct hl_sheet *sheet, const struct hl_row *row, struct hl_scale elapsed)
{
    const struct hl_model *model = sheet->table->model;
    struct hl_scale of_rank = {.largest = elapsed.largest / (double)model->ranks.count};
    struct hl_grid *grid = &sheet->grid;

    if (row->id == HL_NONE)
        hl_grid_text(grid, HL_DIM, "(outside regions)");
    else
        hl_grid_text(grid, HL_PLAIN, model->regions.at[row->id].path);
    hl_grid_text(grid, HL_PLAIN, row->entries ? hl_show_count(row->entries).text : nullptr);
    hl_grid_text(grid, HL_PLAIN,
                 row->entries ? hl_show_ns(row->elapsed_ns / row->entries).text : nullptr);
    hl_grid_text(grid, HL_PLAIN,
                 row->entries ? hl_show_weight(elapsed, (double)row->elapsed_ns).text : nullptr);
    hl_spread_cells(grid, model, of_rank, &row->cost.spread);
    hl_share_cell(grid, hl_share_of(model, HL_TOTAL, row->cost.of[HL_TOTAL].weight));
    hl_weight_cell(grid, model, HL_TOTAL, row->cost.of[HL_TOTAL].weight);
    hl_weight_cell(grid, model, HL_SELF, row->cost.of[HL_SELF].weight);
    if (model->blocked_hits)
        hl_weight_cell(grid, model, HL_BLOCKED_TOTAL, row->cost.of[HL_BLOCKED_TOTAL].weight);
    hl_grid_end_row(grid);
}

void hl_print_region_table(struct hl_sheet *sheet)
{
    const struct hl_table *table = sheet->table;
    size_t shown = hl_rows_within(table->rows.count, sheet->limit, HL_AS_TEXT);
    struct hl_grid *grid = &sheet->grid;
    struct hl_scale elapsed = {};

    hl_grid_column(grid, HL_FIT_PATH, "region");
    hl_grid_column(grid, HL_FIT_RIGHT, "count");
    hl_grid_column(grid, HL_FIT_RIGHT, table->model->ranks.count > 1 ? "per visit" : "mean");
    hl_grid_column(grid, HL_FIT_RIGHT, "elapsed");
    hl_spread_columns(grid, table->model);
    hl_grid_optional_column(grid, HL_FIT_RIGHT, "share");
    hl_grid_optional_column(grid, HL_FIT_RIGHT, table->model->event ? "events" : "CPU");
    hl_grid_optional_column(grid, HL_FIT_RIGHT, "self");
    hl_grid_optional_column(grid, HL_FIT_RIGHT, "blocked");
    HL_EACH(row, table->rows)
        elapsed.largest = HL_MAX(elapsed.largest, (double)row->elapsed_ns);
    for (size_t row = 0; row < shown; row++)
        add_region(sheet, &table->rows.at[row], elapsed);
    hl_finish_sheet(sheet, shown);
}

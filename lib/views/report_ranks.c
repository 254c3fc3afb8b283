/* The text table of ranks: a row each, or for many ranks their distribution and outliers. */
#include "analysis/distribution.h"
#include "base/number_list.h"
#include "views/activities.h"
#include "views/notes.h"
#include "views/report_parts.h"

#include <math.h>
#include <string.h>

enum { BINS = 8, BIN_WIDTH = 20, RANGES_OF_A_BIN = 3, MOST_OUTLIERS = 8 };

struct rank_sheet {
    struct hl_sheet *sheet;
    const struct hl_model *model;
    struct hl_distribution of[HL_ACTIVITY_COUNT];
    uint64_t busiest;
};

static struct hl_figure show(const struct hl_model *model, enum hl_activity activity, double weight)
{
    return hl_show_weight(hl_rank_scale(model, hl_activity_measure(activity)), weight);
}

static void add_rank_columns(struct hl_grid *grid, const struct hl_model *model)
{
    hl_grid_column(grid, HL_FIT_RIGHT, "rank");
    hl_grid_column(grid, HL_FIT_RIGHT, model->event ? "events" : "CPU");
    for (int activity = 0; activity < HL_ACTIVITY_COUNT; activity++)
        hl_grid_column(grid, HL_FIT_RIGHT, hl_activity_title(activity));
    hl_grid_optional_column(grid, HL_FIT_LEFT, "host");
    hl_grid_optional_column(grid, HL_FIT_RIGHT, "memory");
    hl_grid_optional_column(grid, HL_FIT_LEFT, "# work, . waiting");
}

static void add_rank(struct rank_sheet *ranks, const struct hl_row *row)
{
    const struct hl_model *model = ranks->model;
    const struct hl_rank *rank = &model->ranks.at[row->id];
    struct hl_grid *grid = &ranks->sheet->grid;
    uint64_t peak_bytes = 0;

    hl_grid_cell(grid, HL_PLAIN, "%u", rank->number);
    hl_grid_text(grid, HL_PLAIN,
                 show(model, HL_ACTIVITY_WORK, (double)row->cost.of[HL_SELF].weight).text);
    for (int activity = 0; activity < HL_ACTIVITY_COUNT; activity++)
        hl_grid_text(grid, HL_PLAIN,
                     ranks->of[activity].spread.max
                         ? show(model, activity, (double)row->activities[activity]).text
                         : nullptr);
    hl_grid_text(grid, HL_DIM, model->processes.at[rank->processes.first].notes[HL_NOTE_HOST].at);
    HL_EACH_IN(process, model->processes, rank->processes)
        peak_bytes = HL_MAX(peak_bytes, process->record.peak_rss_bytes);
    hl_grid_text(grid, HL_DIM, peak_bytes ? hl_show_bytes(peak_bytes).text : nullptr);
    hl_grid_text(grid, HL_CODE, hl_activity_bar(row->activities, ranks->busiest).text);
}

static void print_quartiles(struct rank_sheet *ranks)
{
    static const char *const titles[] = {"min", "25%", "median", "75%", "max", "rank", "mean"};
    struct hl_grid *grid = &ranks->sheet->grid;

    hl_grid_column(grid, HL_FIT_LEFT, "over ranks");
    for (size_t i = 0; i < HL_COUNT_OF(titles); i++)
        hl_grid_column(grid, HL_FIT_RIGHT, titles[i]);
    for (int activity = 0; activity < HL_ACTIVITY_COUNT; activity++) {
        const struct hl_distribution *of = &ranks->of[activity];
        if (!of->spread.max)
            continue;
        hl_grid_text(grid, HL_PLAIN, hl_activity_title(activity));
        for (size_t i = 0; i < HL_QUARTILE_COUNT; i++) {
            bool telling =
                ranks->model->ranks.count >= HL_QUARTILE_COUNT || i % (HL_QUARTILE_COUNT - 1) == 0;
            hl_grid_text(grid, HL_PLAIN,
                         telling ? show(ranks->model, activity, (double)of->quartiles[i]).text
                                 : nullptr);
        }
        hl_grid_cell(grid, HL_DIM, "%u", ranks->model->ranks.at[of->spread.max_rank].number);
        hl_grid_text(grid, HL_PLAIN, show(ranks->model, activity, of->spread.mean).text);
    }
    hl_grid_print(grid, ranks->sheet->out);
}

static void print_histogram(struct rank_sheet *ranks)
{
    const struct hl_spread *work = &ranks->of[HL_ACTIVITY_WORK].spread;
    double step = (double)(work->max - work->min + 1) / BINS;
    struct hl_grid *grid = &ranks->sheet->grid;
    hl_numbers bins[BINS] = {};
    size_t fullest = 0;

    HL_EACH(row, ranks->sheet->table->rows) {
        size_t bin =
            (size_t)fmin((double)(row->activities[HL_ACTIVITY_WORK] - work->min) / step, BINS - 1);
        HL_PUSH(bins[bin], ranks->model->ranks.at[row->id].number);
        fullest = HL_MAX(fullest, bins[bin].count);
    }
    hl_grid_column(grid, HL_FIT_RIGHT, "work from");
    hl_grid_column(grid, HL_FIT_RIGHT, "ranks");
    hl_grid_column(grid, HL_FIT_LEFT, "");
    hl_grid_column(grid, HL_FIT_LEFT, "");
    for (size_t bin = 0; bin < (work->max > work->min ? BINS : 1); bin++) {
        struct hl_figure bar = {""};
        memset(bar.text, '#', (size_t)ceil(BIN_WIDTH * (double)bins[bin].count / (double)fullest));
        HL_SORT(bins[bin], hl_compare_numbers);
        char *numbers = hl_number_list(bins[bin].at, bins[bin].count, RANGES_OF_A_BIN);
        hl_grid_text(
            grid, HL_PLAIN,
            show(ranks->model, HL_ACTIVITY_WORK, (double)work->min + (double)bin * step).text);
        hl_grid_text(grid, HL_PLAIN, hl_show_count(bins[bin].count).text);
        hl_grid_text(grid, HL_CODE, bar.text);
        hl_grid_text(grid, HL_DIM, numbers);
        free(numbers);
        free(bins[bin].at);
    }
    hl_grid_print(grid, ranks->sheet->out);
}

struct outlier {
    const struct hl_row *row;
    double distance;
};

static int compare_outliers(const void *first, const void *second)
{
    const struct outlier *a = first, *b = second;

    return a->distance == b->distance ? HL_COMPARE(a->row->id, b->row->id)
                                      : HL_COMPARE(b->distance, a->distance);
}

static void print_outliers(struct rank_sheet *ranks)
{
    const struct hl_distribution *work = &ranks->of[HL_ACTIVITY_WORK];
    struct hl_sheet *sheet = ranks->sheet;
    HL_VECTOR(struct outlier) outliers = {};

    HL_EACH(row, sheet->table->rows) {
        double weight = (double)row->activities[HL_ACTIVITY_WORK];
        if (weight < work->usual_low || weight > work->usual_high)
            HL_PUSH(outliers,
                    (struct outlier){row, fabs(weight - (double)work->quartiles[HL_MEDIAN])});
    }
    HL_SORT(outliers, compare_outliers);
    if (outliers.count) {
        hl_print(sheet->out, HL_PLAIN, "  %s in work%s:\n",
                 hl_show_counted(outliers.count, "outlier").text,
                 outliers.count > MOST_OUTLIERS ? ", the furthest first" : "");
        add_rank_columns(&sheet->grid, ranks->model);
        for (size_t i = 0; i < HL_MIN(outliers.count, (size_t)MOST_OUTLIERS); i++)
            add_rank(ranks, outliers.at[i].row);
        hl_grid_print(&sheet->grid, sheet->out);
    }
    hl_print_note(sheet->out, "%s--limit 0 lists every rank.",
                  outliers.count ? "" : "No rank stands out. ");
    free(outliers.at);
}

void hl_print_rank_table(struct hl_sheet *sheet)
{
    const struct hl_table *table = sheet->table;
    struct rank_sheet ranks = {.sheet = sheet, .model = table->model};
    size_t shown = hl_rows_within(table->rows.count, sheet->limit, HL_AS_TEXT);

    for (int activity = 0; activity < HL_ACTIVITY_COUNT; activity++)
        ranks.of[activity] = hl_distribution_of(table, activity);
    HL_EACH(row, table->rows)
        ranks.busiest = HL_MAX(ranks.busiest, row->cost.of[HL_SELF].weight);
    if (table->rows.count > 1 && ranks.busiest) {
        print_quartiles(&ranks);
        hl_end_line(sheet->out);
    }
    if (sheet->limit == HL_USUAL_LIMIT && shown < table->rows.count) {
        print_histogram(&ranks);
        hl_end_line(sheet->out);
        print_outliers(&ranks);
        return;
    }
    add_rank_columns(&sheet->grid, table->model);
    for (size_t row = 0; row < shown; row++)
        add_rank(&ranks, &table->rows.at[row]);
    hl_finish_sheet(sheet, shown);
}

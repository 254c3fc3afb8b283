/* Which tables make up a report, and in what order their rows come. */
#include "analysis/tree.h"
#include "views/notes.h"
#include "views/report_parts.h"

#include <string.h>

enum { USUAL_ROWS = 20 };

size_t hl_rows_within(size_t count, size_t limit, enum hl_view_format format)
{
    if (limit == HL_USUAL_LIMIT && format == HL_AS_TEXT)
        limit = USUAL_ROWS;
    return limit ? HL_MIN(count, limit) : count;
}

static const char *sort_name(const struct hl_table *table, const struct hl_row *row)
{
    const struct hl_model *model = table->model;

    switch (table->options.by) {
    case HL_BY_THREAD:
    case HL_BY_RANK:
        return "";
    case HL_BY_REGION:
        return row->id == HL_NONE ? "" : model->regions.at[row->id].path;
    case HL_BY_MODULE:
        return model->modules.at[row->module].name;
    case HL_BY_LINE:
    case HL_BY_LOOP:
        if (row->file)
            return row->file;
        [[fallthrough]];
    default:
        return model->functions.at[row->function].short_name;
    }
}

static int compare_names(const void *first, const void *second, void *table)
{
    const struct hl_row *a = first, *b = second;
    int order = strcmp(sort_name(table, a), sort_name(table, b));

    if (!order)
        order = HL_COMPARE(a->line, b->line);
    return order ? order : HL_COMPARE(a->id, b->id);
}

static struct hl_table sorted_table(const struct hl_model *model,
                                    const struct hl_report_options *options)
{
    struct hl_table table = hl_table_of(model, options->table);

    if (options->by_name && table.rows.count)
        qsort_r(table.rows.at, table.rows.count, sizeof *table.rows.at, compare_names, &table);
    return table;
}

void hl_finish_sheet(struct hl_sheet *sheet, size_t shown)
{
    const struct hl_table *table = sheet->table;
    enum hl_measure self =
        hl_measure_is_blocked(table->options.measure) ? HL_BLOCKED_SELF : HL_SELF;
    uint64_t rest = 0;

    hl_grid_print(&sheet->grid, sheet->out);
    if (shown == table->rows.count)
        return;
    for (size_t row = shown; row < table->rows.count; row++)
        rest += table->rows.at[row].cost.of[self].weight;
    hl_note_more_rows(sheet->out, table->rows.count - shown, hl_share_of(table->model, self, rest));
}

/* Code that only ran does not belong in a table of blocked time, nor the other way round. Nor does
 * anyone need to be told that _start called everything. */
static void drop_idle_rows(struct hl_table *table)
{
    bool blocked = hl_measure_is_blocked(table->options.measure);
    size_t kept = 0;

    HL_EACH(row, table->rows) {
        bool starts_up =
            row->function != HL_NONE && hl_is_start_up_code(table->model, row->function);
        if (row->cost.of[blocked ? HL_BLOCKED_SELF : HL_SELF].hits ||
            (row->cost.of[blocked ? HL_BLOCKED_TOTAL : HL_TOTAL].hits && !starts_up))
            table->rows.at[kept++] = *row;
    }
    table->rows.count = kept;
}

static bool is_of_code(enum hl_table_kind by)
{
    return by != HL_BY_THREAD && by != HL_BY_RANK && by != HL_BY_REGION;
}

/* Prints TITLE, unless nullptr, and the table. If that has no rows, prints nothing and returns
 * false.
 */
static bool print_table(struct hl_terminal *out, struct hl_labels *labels,
                        const struct hl_report_options *options, const char *title)
{
    static void (*const printers[])(struct hl_sheet *) = {[HL_BY_THREAD] = hl_print_thread_table,
                                                          [HL_BY_RANK] = hl_print_rank_table,
                                                          [HL_BY_REGION] = hl_print_region_table};
    struct hl_table table = sorted_table(labels->model, options);
    struct hl_sheet sheet = {
        .out = out, .labels = labels, .table = &table, .limit = options->limit};

    if (is_of_code(table.options.by))
        drop_idle_rows(&table);
    if (table.rows.count) {
        if (title)
            hl_print(out, HL_BOLD, "\n%s\n", title);
        hl_end_line(out);
        (is_of_code(table.options.by) ? hl_print_code_table : printers[table.options.by])(&sheet);
    }
    free(table.rows.at);
    return table.rows.count > 0;
}

/* Calls come twice: in all, and by the line that made them. */
static bool print_section(struct hl_terminal *out, struct hl_labels *labels,
                          const struct hl_report_options *options, const char *title)
{
    struct hl_report_options in_all = *options;

    if (options->table.by != HL_BY_CALL_SITE)
        return print_table(out, labels, options, title);
    in_all.table.by = HL_BY_CALL;
    return print_table(out, labels, &in_all, title) && print_table(out, labels, options, nullptr);
}

static const char *why_empty(const struct hl_model *model, const struct hl_table_options *options)
{
    if (options->by == HL_BY_REGION)
        return "No regions. Mark them with hotline_region_begin() and hotline_region_end(), from "
               "hotline.h.";
    if (hl_measure_is_blocked(options->measure) && !model->blocked_hits)
        return "No blocked time; 'hotline run --wall' records it.";
    if (options->by == HL_BY_CALL_SITE)
        return options->mpi_only ? "No samples fell in MPI."
                                 : "No samples fell in MPI, OpenMP or a lock.";
    return "No samples.";
}

static const char *title_of(const struct hl_table_options *options)
{
    static const char *const titles[] = {
        [HL_BY_FUNCTION] = "Functions", [HL_BY_LINE] = "Lines",     [HL_BY_LOOP] = "Loops",
        [HL_BY_MODULE] = "Modules",     [HL_BY_THREAD] = "Threads", [HL_BY_RANK] = "Ranks",
        [HL_BY_REGION] = "Regions",     [HL_BY_CALL] = "Waits",     [HL_BY_CALL_SITE] = "Waits"};

    return options->mpi_only ? "MPI calls" : titles[options->by];
}

static void print_text(FILE *stream, const struct hl_model *model, struct hl_report_options options)
{
    struct hl_terminal out = hl_terminal_for_names(stream, options.full_names);
    struct hl_labels labels = hl_labels_of(model, options.full_names);
    struct hl_report_options blocked = options;
    enum hl_table_kind by = options.table.by;
    bool printed = false;

    hl_print_heading(&out, model, title_of(&options.table));
    if (!is_of_code(by) || !hl_measure_is_blocked(options.table.measure))
        printed = print_section(&out, &labels, &options, nullptr);
    blocked.table.measure = options.table.measure == HL_TOTAL ? HL_BLOCKED_TOTAL : HL_BLOCKED_SELF;
    if (is_of_code(by) && model->blocked_hits)
        printed |= print_section(&out, &labels, &blocked,
                                 hl_intern_format(&labels.strings, "Blocked: %s off the CPU",
                                                  hl_show_ns(model->blocked_weight).text));
    if (!printed) {
        hl_end_line(&out);
        hl_print_note(&out, "%s", why_empty(model, &options.table));
    }
    hl_print_footnotes(&out, &labels, by == HL_BY_FUNCTION || by == HL_BY_LINE || by == HL_BY_LOOP);
    hl_labels_free(&labels);
}

void hl_print_report(FILE *stream, const struct hl_model *model,
                     const struct hl_report_options *options)
{
    if (options->format == HL_AS_TEXT) {
        print_text(stream, model, *options);
        return;
    }
    struct hl_table table = sorted_table(model, options);
    hl_print_table_records(stream, &table, options);
    free(table.rows.at);
}

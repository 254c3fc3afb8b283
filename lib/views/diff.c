#include "views/diff.h"

#include "views/costs.h"
#include "views/notes.h"
#include "views/report.h"

#include <math.h>

/* Unless more rows are asked for, noise gets only these few. */
enum { MOST_QUIET_ROWS = 5 };

struct page {
    struct hl_terminal out;
    const struct hl_diff *diff;
    struct hl_labels labels[2];

    struct hl_scale scale;
};

static struct hl_figure show_ratio(const struct page *page, double before, double after)
{
    static const char *const words[2][2] = {{"faster", "slower"}, {"fewer", "more"}};
    const char *word = words[page->scale.events][after > before];
    double ratio = fmax(before, after) / fmin(before, after);

    if (before == 0 || after == 0)
        return hl_figure_of(before == 0 ? "new" : "gone");
    if (ratio >= 1.5)
        return hl_figure_of("%.*fx %s", ratio < 10, ratio, word);
    return hl_figure_of("%.0f%% %s", 100 * fabs(after - before) / before, word);
}

static void add_figures(struct hl_grid *grid, const struct page *page, double before, double after,
                        enum hl_style style)
{
    hl_grid_text(grid, HL_PLAIN, hl_show_weight(page->scale, before).text);
    hl_grid_text(grid, HL_PLAIN, hl_show_weight(page->scale, after).text);

    struct hl_figure change = hl_show_weight(page->scale, fabs(after - before));
    bool tiny = after == before || *change.text == '<';
    hl_grid_cell(grid, style, "%s%s", tiny ? "" : after > before ? "+" : "-", change.text);
}

static enum hl_style style_of(const struct hl_change *change)
{
    return !change->significant ? HL_DIM : change->change > 0 ? HL_HOT : HL_GOOD;
}

static const struct hl_loop *main_loop(const struct page *page, const struct hl_change *change,
                                       enum hl_side side)
{
    const struct hl_row *row = change->rows[side];

    if (row && page->diff->options.by == HL_BY_FUNCTION)
        return hl_hottest_loop(page->diff->tables[side].model, row->function);
    return row ? row->loop : nullptr;
}

static struct hl_figure verdict_on(const struct page *page, const struct hl_change *change)
{
    if (change->significant)
        return show_ratio(page, (double)change->amounts[HL_BEFORE].weight,
                          (double)change->amounts[HL_AFTER].weight);
    return hl_figure_of("noise +-%s", hl_show_weight(page->scale, change->noise).text);
}

static void print_vectorisation(struct page *page, const struct hl_change *change)
{
    const struct hl_loop *before = main_loop(page, change, HL_BEFORE),
                         *after = main_loop(page, change, HL_AFTER);
    struct hl_labels *labels = &page->labels[HL_AFTER];

    if (!before || !after || before->arithmetic.vector_bits == after->arithmetic.vector_bits)
        return;
    hl_move_to(&page->out, 2);
    hl_print_wrapped(&page->out, HL_PLAIN, "The loop in %s%s%s: %s -> %s.",
                     hl_function_label(labels, change->rows[HL_AFTER]->function),
                     after->file ? ", " : "",
                     hl_place_label(labels, after->file, after->first_line, after->last_line),
                     before->label, after->label);
}

static void add_place(struct hl_grid *grid, struct page *page, const struct hl_change *change)
{
    const struct hl_row *row = change->rows[hl_naming_side(change)],
                        *before = change->rows[HL_BEFORE];
    const char *place =
        hl_place_label(&page->labels[HL_AFTER], row->file, row->line, row->last_line);

    bool has_place = page->diff->options.by == HL_BY_LINE || row->loop;

    hl_grid_text(grid, HL_CODE, has_place ? place : nullptr);
    if (has_place && before && before->line != row->line)
        hl_grid_cell(grid, HL_DIM, "%u", before->line);
    else
        hl_grid_text(grid, HL_DIM, nullptr);
}

static void add_change(struct hl_grid *grid, struct page *page, const struct hl_change *change)
{
    enum hl_side side = hl_naming_side(change);

    add_figures(grid, page, (double)change->amounts[HL_BEFORE].weight,
                (double)change->amounts[HL_AFTER].weight, style_of(change));
    if (change->rows[side]) {
        hl_grid_text(grid, HL_PLAIN,
                     hl_function_label(&page->labels[side], change->rows[side]->function));
        add_place(grid, page, change);
    } else {
        hl_grid_text(grid, HL_BOLD, "in all");
        hl_grid_text(grid, HL_PLAIN, nullptr);
        hl_grid_text(grid, HL_PLAIN, nullptr);
    }
    hl_grid_text(grid, style_of(change), verdict_on(page, change).text);
}

static void print_title(struct page *page)
{
    const struct hl_model *before = page->diff->tables[HL_BEFORE].model,
                          *after = page->diff->tables[HL_AFTER].model;
    const char *unit = hl_measure_is_blocked(page->diff->options.measure) ? "blocked time"
                       : after->event                                     ? after->event
                                                                          : "CPU time";

    hl_print_wrapped(&page->out, HL_BOLD, "%s -> %s: %s -> %s elapsed", before->path, after->path,
                     hl_show_ns(before->elapsed_ns).text, hl_show_ns(after->elapsed_ns).text);
    hl_print(&page->out, HL_DIM, "%s %s",
             page->diff->options.measure == HL_TOTAL ? "Total" : "Self", unit);
    if (before->ranks.count != after->ranks.count)
        hl_print(&page->out, HL_WARM, ", summed over %zu ranks before and %zu after",
                 before->ranks.count, after->ranks.count);
    else if (after->ranks.count > 1)
        hl_print(&page->out, HL_DIM, ", summed over %s",
                 hl_show_counted(after->ranks.count, "rank").text);
    hl_print(&page->out, HL_DIM, "\n\n");
}

static void print_changes(struct page *page, size_t shown)
{
    struct hl_grid grid = {};

    hl_grid_column(&grid, HL_FIT_RIGHT, "before");
    hl_grid_column(&grid, HL_FIT_RIGHT, "after");
    hl_grid_column(&grid, HL_FIT_RIGHT, "change");
    hl_grid_column(&grid, HL_FIT_NAME, "function");
    hl_grid_column(&grid, HL_FIT_PATH, page->diff->options.by == HL_BY_LOOP ? "loop" : "line");
    hl_grid_optional_column(&grid, HL_FIT_RIGHT, "was");
    hl_grid_column(&grid, HL_FIT_LEFT, "");

    for (size_t i = 0; i < shown; i++)
        add_change(&grid, page, &page->diff->changes.at[i]);
    if (page->diff->changes.count)
        add_change(&grid, page, &page->diff->whole);
    hl_grid_print(&grid, &page->out);
}

static void print_conclusion(struct page *page, size_t significant, size_t shown)
{
    const struct hl_diff *diff = page->diff;

    if (significant)
        hl_print(&page->out, HL_BOLD, "\n  %s.\n",
                 hl_show_counted(significant, "significant change").text);
    else if (diff->whole.significant)
        hl_print(&page->out, HL_BOLD,
                 "\n  The whole has changed, but no one row stands out from its noise.\n");
    else
        hl_print(&page->out, HL_BOLD, "\n  No significant change.\n");
    for (size_t i = 0; i < HL_MIN(significant, shown); i++)
        print_vectorisation(page, &diff->changes.at[i]);

    struct hl_sentence note = {};
    hl_sentence_add(&note, "Noise is sampling error plus %g%% for run-to-run variation (--noise).",
                    100 * diff->options.variation);
    if (shown < diff->changes.count)
        hl_sentence_add(&note, " --limit 0 shows all %s.",
                        hl_show_counted(diff->changes.count, "row").text);
    if (hl_labels_note(&page->labels[HL_AFTER]))
        hl_sentence_add(&note, " %s", hl_labels_note(&page->labels[HL_AFTER]));
    hl_finish_note(&page->out, &note);
}

void hl_print_diff(FILE *stream, const struct hl_diff *diff, const struct hl_diff_view *view)
{
    struct page page = {.out = hl_terminal_for_names(stream, view->full_names), .diff = diff};
    size_t significant = 0, shown = hl_rows_within(diff->changes.count, view->limit, HL_AS_TEXT);

    HL_EACH(change, diff->changes)
        significant += change->significant;
    if (view->limit == HL_USUAL_LIMIT)
        shown = HL_MIN(shown, significant + MOST_QUIET_ROWS);
    for (enum hl_side side = HL_BEFORE; side <= HL_AFTER; side++) {
        const struct hl_model *model = diff->tables[side].model;
        struct hl_scale scale = hl_job_scale(model, diff->options.measure);
        page.scale = scale.largest >= page.scale.largest ? scale : page.scale;
        page.labels[side] = hl_labels_of(model, view->full_names);
    }
    print_title(&page);
    print_changes(&page, shown);
    print_conclusion(&page, significant, shown);
    hl_labels_free(&page.labels[HL_BEFORE]);
    hl_labels_free(&page.labels[HL_AFTER]);
}

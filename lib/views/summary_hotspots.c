/* The middle of the summary: the verdict, hotspots, blocked time and regions. */
#include "analysis/table.h"
#include "views/costs.h"
#include "views/summary_parts.h"

/* So that the page fits a screen. */
enum { MOST_HOTSPOTS = 7, MOST_BLOCKED = 3, MOST_REGIONS = 4 };
/* Longer names leave no room for their loop's label on a narrow screen. */
enum { SHORT_NAME = 20 };
static const double LEAST_SHARE = 0.005, LEAST_SHARE_BESIDE_FINDINGS = 0.015;

/* A column for each rank needs room. */
static size_t rank_columns(const struct hl_summary_page *page)
{
    size_t ranks = page->model->ranks.count;

    return ranks > 1 && ranks <= (page->out->width < HL_ROOMY_WIDTH ? 2 : HL_FEW_RANKS) ? ranks : 0;
}

static void add_columns(struct hl_grid *grid, const struct hl_summary_page *page,
                        enum hl_measure measure)
{
    const struct hl_model *model = page->model;

    hl_grid_column(grid, HL_FIT_RIGHT, "share");
    if (model->ranks.count == 1)
        hl_grid_column(grid, HL_FIT_RIGHT, hl_job_scale(model, measure).events ? "events" : "time");
    for (size_t rank = 0; rank < rank_columns(page); rank++)
        hl_grid_column(
            grid, HL_FIT_RIGHT,
            hl_intern_format(&page->labels->strings, "rank %u", model->ranks.at[rank].number));
    if (!rank_columns(page))
        hl_spread_columns(grid, model);
    hl_grid_column(grid, HL_FIT_NAME, measure == HL_SELF ? "hotspot" : "blocked in");
    hl_grid_column(grid, HL_FIT_PATH, "line");
    hl_grid_column(grid, HL_FIT_LEFT, "module");
    hl_grid_optional_if(grid, model->ranks.count > 1 && !rank_columns(page));
}

static void add_weights(struct hl_grid *grid, const struct hl_summary_page *page,
                        const struct hl_hotspot *spot, enum hl_measure measure)
{
    const struct hl_model *model = page->model;
    struct hl_scale scale = hl_rank_scale(model, measure);

    hl_share_cell(grid, spot->share);
    if (model->ranks.count == 1)
        hl_weight_cell(grid, model, measure, spot->weight);
    for (size_t rank = 0; rank < rank_columns(page); rank++)
        hl_grid_text(grid, HL_PLAIN,
                     hl_show_weight(scale, (double)spot->spread.of_rank[rank]).text);
    if (!rank_columns(page))
        hl_spread_cells(grid, model, scale, &spot->spread);
}

static const char *place_of(const struct hl_summary_page *page, const struct hl_hotspot *spot)
{
    if (spot->line == HL_NONE)
        return nullptr;
    const struct hl_line *line = &page->model->lines.at[spot->line];
    const struct hl_loop *loop = spot->loop;
    /* An inlined function may run in a loop of its caller's. */
    if (loop && hl_loop_has_line(loop, line))
        return hl_place_label(page->labels, loop->file, loop->first_line, loop->last_line);
    return hl_place_label(page->labels, line->file, line->number, 0);
}

static void add_names(struct hl_grid *grid, const struct hl_summary_page *page,
                      const struct hl_hotspot *spot)
{
    const struct hl_model *model = page->model;
    const char *name = hl_function_label(page->labels, spot->function);
    bool has_room = page->out->width >= HL_ROOMY_WIDTH || hl_text_width(name) <= SHORT_NAME;
    hl_id owner = spot->caller == HL_NONE ? spot->function : spot->caller;

    if (spot->caller != HL_NONE)
        hl_grid_cell(grid, HL_PLAIN, "%s <- %s", name,
                     hl_function_label(page->labels, spot->caller));
    else if (spot->loop && spot->loop->arithmetic.floating && has_room)
        hl_grid_cell(grid, HL_PLAIN, "%s (%s)", name, spot->loop->label);
    else
        hl_grid_text(grid, HL_PLAIN, name);
    hl_grid_text(grid, HL_CODE, place_of(page, spot));
    hl_grid_text(grid, HL_DIM, model->modules.at[model->functions.at[owner].module].name);
}

static void print_spots(const struct hl_summary_page *page, const struct hl_hotspot *spots,
                        size_t count, enum hl_measure measure)
{
    struct hl_grid grid = {};
    double least =
        page->summary->findings.list.count > 1 ? LEAST_SHARE_BESIDE_FINDINGS : LEAST_SHARE;
    double rest = 1;

    if (!count)
        return;
    /* The hotspots go with the verdict above them. */
    if (measure != HL_SELF)
        hl_end_line(page->out);
    add_columns(&grid, page, measure);
    for (size_t i = 0; i < count && (i == 0 || spots[i].share >= least); i++) {
        add_weights(&grid, page, &spots[i], measure);
        add_names(&grid, page, &spots[i]);
        rest -= spots[i].share;
    }
    if (rest >= 0.0005) {
        hl_grid_text(&grid, HL_DIM, hl_show_share(rest).text);
        while (grid.columns.at[grid.cells.count % grid.columns.count].fit == HL_FIT_RIGHT)
            hl_grid_text(&grid, HL_DIM, nullptr);
        hl_grid_text(&grid, HL_DIM, "everything else");
    }
    hl_grid_print(&grid, page->out);
}

static void print_regions(const struct hl_summary_page *page)
{
    const struct hl_summary *summary = page->summary;
    struct hl_grid grid = {};

    if (!summary->regions.count)
        return;
    hl_end_line(page->out);
    hl_grid_column(&grid, HL_FIT_RIGHT, "share");
    hl_grid_column(&grid, HL_FIT_RIGHT, "elapsed");
    hl_grid_column(&grid, HL_FIT_RIGHT, "count");
    hl_grid_column(&grid, HL_FIT_RIGHT, "mean");
    hl_grid_column(&grid, HL_FIT_PATH, "region");
    for (size_t i = 0; i < HL_MIN(summary->regions.count, (size_t)MOST_REGIONS); i++) {
        const struct hl_region_summary *region = &summary->regions.at[i];
        hl_share_cell(&grid, hl_share_of(page->model, HL_TOTAL, region->weight));
        hl_grid_text(&grid, HL_PLAIN, hl_show_ns(region->elapsed_ns).text);
        hl_grid_text(&grid, HL_PLAIN, hl_show_count(region->entries).text);
        hl_grid_text(&grid, HL_PLAIN,
                     region->entries ? hl_show_ns(region->elapsed_ns / region->entries).text : "-");
        hl_grid_text(&grid, HL_PLAIN, page->model->regions.at[region->region].path);
    }
    hl_grid_print(&grid, page->out);
}

void hl_print_hotspots(const struct hl_summary_page *page)
{
    const struct hl_summary *summary = page->summary;

    hl_print(page->out, HL_PLAIN, "\n  ");
    hl_print_wrapped(page->out, HL_BOLD, "%s", summary->verdict);
    print_spots(page, summary->hotspots.at, HL_MIN(summary->hotspots.count, (size_t)MOST_HOTSPOTS),
                HL_SELF);
    print_spots(page, summary->blocked_spots.at,
                HL_MIN(summary->blocked_spots.count, (size_t)MOST_BLOCKED), HL_BLOCKED_SELF);
    print_regions(page);
}

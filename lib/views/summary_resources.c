/* The top of the summary: what the job used, and how its ranks split their time. */
#include "views/activities.h"
#include "views/sentence.h"
#include "views/summary_parts.h"

enum { TEXT_COLUMN = 11 };
static const double LEAST_RUNTIME_SHARE = 0.01;

static void print_entry(const struct hl_summary_page *page, const char *title,
                        struct hl_sentence *text)
{
    if (!text->text)
        return;
    hl_print(page->out, HL_DIM, "  %s", title);
    hl_move_to(page->out, TEXT_COLUMN);
    hl_sentence_print(text, page->out, HL_PLAIN);
}

static void print_cpu_time(const struct hl_summary_page *page)
{
    const struct hl_summary *summary = page->summary;
    struct hl_scale scale = {.largest = (double)summary->cpu_ns};
    /* A process that was killed, or still runs, last read its split up to a second ago. */
    uint64_t unsplit_ns =
        summary->cpu_ns - HL_MIN(summary->cpu_ns, summary->user_ns + summary->system_ns);
    struct hl_sentence text = {};

    hl_sentence_add(&text, "%s (user %s, system %s", hl_show_ns(summary->cpu_ns).text,
                    summary->user_ns ? hl_show_weight(scale, (double)summary->user_ns).text : "0",
                    summary->system_ns ? hl_show_weight(scale, (double)summary->system_ns).text
                                       : "0");
    if (unsplit_ns > summary->cpu_ns / 100)
        hl_sentence_add(&text, ", either %s", hl_show_weight(scale, (double)unsplit_ns).text);
    hl_sentence_add(&text, "); off the CPU %s",
                    summary->off_cpu_ns ? hl_show_ns(summary->off_cpu_ns).text : "0");
    print_entry(page, "CPU time", &text);
}

static struct hl_figure share_of(const struct hl_summary_page *page, uint64_t weight)
{
    return hl_show_share(hl_share_of(page->model, HL_SELF, weight));
}

static void print_split(const struct hl_summary_page *page)
{
    const struct hl_summary *summary = page->summary;
    struct hl_sentence text = {};

    if (!page->model->weight)
        return;
    hl_sentence_add(&text, "useful work %s, spinning %s, overhead %s",
                    share_of(page, summary->by_activity[HL_ACTIVITY_WORK]).text,
                    share_of(page, summary->spinning).text, share_of(page, summary->overhead).text);
    for (int activity = HL_ACTIVITY_WORK + 1; activity < HL_ACTIVITY_BLOCKED; activity++)
        if (hl_share_of(page->model, HL_SELF, summary->by_activity[activity]) >=
            LEAST_RUNTIME_SHARE)
            hl_sentence_join(&text, "; ", "%s %s", hl_activity_title(activity),
                             share_of(page, summary->by_activity[activity]).text);
    print_entry(page, "Spent on", &text);
}

static void print_cores_and_memory(const struct hl_summary_page *page)
{
    const struct hl_summary *summary = page->summary;
    struct hl_sentence text = {};

    hl_sentence_add(&text, "%.1f", summary->cores_busy);
    if (summary->core_count)
        hl_sentence_add(&text, " of %s", hl_show_count(summary->core_count).text);
    hl_sentence_add(&text, " busy");
    if (summary->cores_busy - summary->cores_working >= 0.1)
        hl_sentence_add(&text, ", %.1f working", summary->cores_working);
    if (summary->thread_count > page->model->ranks.count * summary->threads_per_rank)
        hl_sentence_add(&text, "; %s", hl_show_counted(summary->thread_count, "thread").text);
    if (summary->peak_rss_bytes)
        hl_sentence_add(&text, "; peak memory %s", hl_show_bytes(summary->peak_rss_bytes).text);
    if (summary->peak_rss_bytes && page->model->ranks.count > 1)
        hl_sentence_add(&text, " (rank %u)", summary->peak_rss_rank);
    print_entry(page, "Cores", &text);
}

static void print_instructions(const struct hl_summary_page *page)
{
    const struct hl_summary *summary = page->summary;
    const struct hl_counters *counters = &summary->counters;
    struct hl_sentence text = {};

    if (summary->vectorised_share >= 0)
        hl_sentence_add(&text, "%.0f%% of floating-point time is vectorised",
                        100 * summary->vectorised_share);
    print_entry(page, "Vectors", &text);
    if (counters->cycles)
        hl_sentence_add(&text, "%s", hl_show_counted(counters->cycles, "cycle").text);
    if (counters->instructions)
        hl_sentence_join(&text, ", ", "%s",
                         hl_show_counted(counters->instructions, "instruction").text);
    if (counters->instructions_per_cycle > 0)
        hl_sentence_join(&text, ", ", "IPC %.2f", counters->instructions_per_cycle);
    if (counters->retiring_share > 0)
        hl_sentence_join(&text, ", ", "retiring %s", hl_show_share(counters->retiring_share).text);
    print_entry(page, "Counters", &text);
}

static void add_each_rank(struct hl_grid *grid, const struct hl_summary_page *page)
{
    struct hl_scale scale = hl_rank_scale(page->model, HL_SELF);
    uint64_t busiest = 0;

    HL_EACH(rank, page->summary->ranks)
        busiest = HL_MAX(busiest, hl_weight_on_cpu(rank->by_activity));
    hl_grid_column(grid, HL_FIT_LEFT, "");
    hl_grid_column(grid, HL_FIT_LEFT, "");
    hl_grid_column(grid, HL_FIT_RIGHT, "");
    hl_grid_column(grid, HL_FIT_RIGHT, "");
    HL_EACH(rank, page->summary->ranks) {
        hl_grid_cell(grid, HL_DIM, "rank %-2u", rank->number);
        hl_grid_text(grid, HL_CODE, hl_activity_bar(rank->by_activity, busiest).text);
        for (int activity = HL_ACTIVITY_WORK; activity <= HL_ACTIVITY_MPI; activity++)
            hl_grid_cell(grid, HL_PLAIN, "%s %8s", hl_activity_title(activity),
                         hl_show_weight(scale, (double)rank->by_activity[activity]).text);
    }
}

static void print_ranks(const struct hl_summary_page *page)
{
    struct hl_scale scale = hl_rank_scale(page->model, HL_SELF);
    struct hl_grid grid = {};

    if (page->model->ranks.count <= HL_FEW_RANKS) {
        add_each_rank(&grid, page);
        hl_grid_print(&grid, page->out);
        return;
    }
    for (int activity = HL_ACTIVITY_WORK; activity <= HL_ACTIVITY_MPI; activity++) {
        const struct hl_spread *spread = &page->summary->activity_spread[activity];
        struct hl_sentence text = {};
        if (spread->max)
            hl_sentence_add(&text, "%s per rank: min %s, mean %s, max %s (rank %u)",
                            hl_activity_title(activity),
                            hl_show_weight(scale, (double)spread->min).text,
                            hl_show_weight(scale, spread->mean).text,
                            hl_show_weight(scale, (double)spread->max).text,
                            page->model->ranks.at[spread->max_rank].number);
        print_entry(page, activity == HL_ACTIVITY_WORK ? "Ranks" : "", &text);
    }
}

void hl_print_resources(const struct hl_summary_page *page)
{
    print_cpu_time(page);
    print_split(page);
    print_cores_and_memory(page);
    print_instructions(page);
    if (page->model->ranks.count > 1 && page->model->weight)
        print_ranks(page);
}

/* The summary's frame: its title, the input's problems, and the small print. */
#include "views/summary.h"

#include "base/clock.h"
#include "base/figures.h"
#include "settings/parse.h"
#include "views/notes.h"
#include "views/sentence.h"
#include "views/summary_parts.h"

#include <libiberty/libiberty.h>
#include <math.h>
#include <string.h>

enum { PROBLEMS_OF_A_KIND = 3, LONGEST_COMMAND = 200 };

static void print_title(const struct hl_summary_page *page)
{
    const struct hl_summary *summary = page->summary;
    const struct hl_model *model = page->model;
    struct hl_sentence title = {};

    hl_sentence_add(&title, "hotline: %s, ", summary->program);
    if (model->ranks.count < model->rank_count)
        hl_sentence_add(&title, "%s of %s x ", hl_show_count(model->ranks.count).text,
                        hl_show_counted(model->rank_count, "rank").text);
    else if (model->ranks.count > 1 || summary->uses_mpi)
        hl_sentence_add(&title, "%s x ", hl_show_counted(model->ranks.count, "rank").text);
    else if (summary->process_count > 1)
        hl_sentence_add(&title, "%s x ", hl_show_counted(summary->process_count, "process").text);
    hl_sentence_add(&title, "%s, %s elapsed, %s",
                    hl_show_counted(HL_MAX(summary->threads_per_rank, 1), "thread").text,
                    hl_show_ns(summary->elapsed_ns).text,
                    hl_show_counted(model->hits, "sample").text);
    if (model->event)
        hl_sentence_add(&title, " of %s", model->event);
    else if (model->hits)
        hl_sentence_add(&title, " at %s Hz",
                        hl_show_count((uint64_t)llround(summary->trust.rate_hz)).text);
    hl_sentence_print(&title, page->out, HL_BOLD);
}

static void print_problems(const struct hl_summary_page *page)
{
    size_t of_kind[HL_PROBLEM_NO_NAMES + 1] = {}, unsaid = 0;

    HL_EACH(problem, page->model->problems) {
        if (++of_kind[problem->kind] > PROBLEMS_OF_A_KIND) {
            unsaid++;
            continue;
        }
        hl_print(page->out, HL_WARM, "  ! ");
        hl_print_wrapped(page->out, HL_WARM, "%s", problem->text);
    }
    if (unsaid)
        hl_print(page->out, HL_WARM, "  ! and %s like these; --format json lists all\n",
                 hl_show_counted(unsaid, "more problem").text);
}

/* Why most of the stacks that are not whole were cut. */
static const char *usual_cut(const struct hl_trust *trust)
{
    static const char *const causes[] = {[HL_STACK_NO_RULE] = "lack unwind tables",
                                         [HL_STACK_BAD_READ] = "have unusable unwind tables",
                                         [HL_STACK_STUCK] = "have unusable unwind tables",
                                         [HL_STACK_TOO_DEEP] = "are too deep",
                                         [HL_STACK_COARSENED] = "came when the profile was full"};
    int usual = HL_STACK_NO_RULE;

    for (int end = usual; end < HL_STACK_END_COUNT; end++)
        if (trust->hits_by_end[end] > trust->hits_by_end[usual])
            usual = end;
    return causes[usual];
}

static void add_trust(struct hl_sentence *note, const struct hl_summary_page *page)
{
    const struct hl_trust *trust = &page->summary->trust;

    if (page->model->hits) {
        hl_sentence_add(note, "Shares are good to +-%.1f points (95%%). Stacks: %g%% whole",
                        100 * trust->share_error, floor(1000 * trust->whole_stacks) / 10);
        if (trust->whole_stacks < 0.99)
            hl_sentence_add(note, "; most others %s", usual_cut(trust));
        hl_sentence_add(note, ". Own cost: %s.", hl_show_share(trust->own_share).text);
    }
    if (trust->lost_hits)
        hl_sentence_join(note, " ", "%s could not be recorded.",
                         hl_show_counted(trust->lost_hits, "sample").text);
    hl_add_unsampled(note, page->model);
    if (trust->paused_weight && !page->model->event)
        hl_sentence_join(note, " ", "Sampling was paused for %s of CPU time.",
                         hl_show_ns(trust->paused_weight).text);
    if (page->model->narrowed)
        hl_sentence_join(note, " ", "Elapsed and CPU time, cores and memory are not filtered.");
}

static void add_enabled_ranks(struct hl_sentence *note, const struct hl_model *model)
{
    const char *enabled = model->processes.at[0].notes[HL_NOTE_RANKS].at;

    if (enabled && model->ranks.count < model->rank_count &&
        !hl_word_is(hl_word_of(enabled), "all"))
        hl_sentence_join(note, " ", "Sampled ranks: ENABLED_PROC=%s; ALL samples every rank.",
                         enabled);
}

static void print_origin(const struct hl_summary_page *page)
{
    const struct hl_summary *summary = page->summary;
    time_t start = (time_t)(summary->start_unix_ns / HL_NS_PER_S);
    struct hl_sentence note = {};
    char date[64] = "";
    struct tm parts;

    hl_print(page->out, HL_DIM, "  Command: %.*s%s\n", LONGEST_COMMAND, summary->command,
             strlen(summary->command) > LONGEST_COMMAND ? "..." : "");
    if (localtime_r(&start, &parts))
        strftime(date, sizeof date, "%F %R %Z", &parts);
    hl_sentence_add(&note, "Started %s", date);
    if (*summary->host)
        hl_sentence_add(&note, " on %s", summary->host);
    if (summary->host_count > 1)
        hl_sentence_add(&note, " and %s",
                        hl_show_counted(summary->host_count - 1, "more host").text);
    if (*summary->cpu_model)
        hl_sentence_add(&note, ", %s", summary->cpu_model);
    if (*summary->kernel)
        hl_sentence_add(&note, ", Linux %s", summary->kernel);
    hl_sentence_add(&note, ".");
    hl_finish_note(page->out, &note);
}

/* The result's path and the command are for pasting, so they are never cut. */
static void print_next_step(const struct hl_summary_page *page)
{
    struct hl_terminal *out = page->out;
    const char *next =
        hl_intern_format(&page->labels->strings, "Next: %s", page->summary->next_command);
    int width = out->width;

    out->width = HL_UNLIMITED_WIDTH;
    hl_print(out, HL_DIM, "  Saved in %s (%s). ", page->model->path,
             hl_show_bytes(page->summary->result_bytes).text);
    if (out->column + hl_text_width(next) > width)
        hl_print(out, HL_PLAIN, "\n  ");
    hl_print(out, HL_BOLD, "%s\n", next);
}

static void print_small_print(const struct hl_summary_page *page)
{
    struct hl_sentence note = {};

    hl_end_line(page->out);
    add_trust(&note, page);
    add_enabled_ranks(&note, page->model);
    if (hl_labels_note(page->labels))
        hl_sentence_join(&note, " ", "%s", hl_labels_note(page->labels));
    hl_finish_note(page->out, &note);
    print_origin(page);
    print_next_step(page);
}

void hl_print_summary(FILE *stream, const struct hl_model *model, bool full_names)
{
    struct hl_terminal out = hl_terminal_for_names(stream, full_names);
    struct hl_summary *summary = hl_summarise(model);
    struct hl_labels labels = hl_labels_of(model, full_names);
    const struct hl_summary_page page = {&out, &labels, model, summary};
    char *text;
    size_t size;

    if (!(out.stream = open_memstream(&text, &size)))
        xmalloc_failed(BUFSIZ);

    print_title(&page);
    print_problems(&page);
    hl_print_resources(&page);
    hl_print_hotspots(&page);
    hl_print_findings(&page);
    print_small_print(&page);
    fclose(out.stream);
    fwrite(text, 1, size, stream);
    free(text);
    hl_labels_free(&labels);
    hl_summary_free(summary);
}

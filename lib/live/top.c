#include "live/top.h"

#include "base/clock.h"
#include "live/hot_lines.h"
#include "live/screen.h"
#include "live/survey.h"

/* The heading, a blank line, the titles and the cursor's line. */
enum { LINES_AROUND_ROWS = 4, ROWS_IN_A_FILE = 20, MOST_FIRST_TRIES = 10 };

static constexpr uint64_t patience_ns = HL_NS_PER_S;

struct top {
    pid_t root;
    const struct hl_top_options *options;
    struct hl_survey survey;
    struct hl_hot_lines_memory memory;
    size_t shown;
};

static size_t rows_to_show(const struct hl_top_options *options)
{
    size_t height = hl_screen_height();

    if (options->row_count)
        return options->row_count;
    return height ? HL_MAX(height, LINES_AROUND_ROWS + 1) - LINES_AROUND_ROWS : ROWS_IN_A_FILE;
}

static bool is_unsampled(const struct hl_survey *survey)
{
    HL_EACH(respondent, survey->respondents)
        if (!respondent->declined)
            return false;
    return true;
}

static bool show_table(struct top *top, struct hl_error *error)
{
    hl_survey_ask(&top->survey, HL_REQUEST_PROFILE);
    hl_survey_await(&top->survey, hl_monotonic_ns() + patience_ns);
    hl_survey_keep_latest(&top->survey);
    if (is_unsampled(&top->survey))
        return hl_fail(error,
                       "the job is not being sampled: start it with `hotline run` or "
                       "ENABLE_PROF=1; `hotline where %d` works without",
                       top->root);
    struct hl_model *model = hl_survey_load(&top->survey, &top->options->load, error);
    if (!model)
        return false;
    struct hl_terminal out = hl_terminal_on(stdout);
    if (top->shown++)
        hl_end_line(&out);
    hl_screen_clear();
    hl_print_hot_lines(&out, model, rows_to_show(top->options), &top->memory);
    hl_model_free(model);
    return true;
}

/* Returns false once no process is left. */
static bool follow_processes(struct top *top)
{
    struct hl_survey survey;
    struct hl_error error;

    if (hl_survey_is_current(&top->survey, top->root))
        return true;
    if (!hl_survey_open(&survey, top->root, &error))
        return false;
    hl_survey_close(&top->survey);
    top->survey = survey;
    return true;
}

/* A process that is busy with a sample or a dump takes no request just then. */
static bool show_first_table(struct top *top, struct hl_error *error)
{
    for (int tries = 1; !show_table(top, error); tries++)
        if (tries == MOST_FIRST_TRIES || is_unsampled(&top->survey) ||
            !hl_screen_pause(patience_ns / MOST_FIRST_TRIES))
            return false;
    return true;
}

bool hl_show_top(pid_t root, const struct hl_top_options *options, struct hl_error *error)
{
    struct top top = {.root = root, .options = options};

    if (!hl_survey_open(&top.survey, root, error))
        return false;
    hl_screen_open();
    bool has_started = show_first_table(&top, error);
    while (has_started && top.shown != options->table_count &&
           hl_screen_pause(options->interval_ns) && follow_processes(&top))
        show_table(&top, error);
    hl_screen_close();
    hl_hot_lines_forget(&top.memory);
    hl_survey_close(&top.survey);
    return has_started;
}

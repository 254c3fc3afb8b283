#include "views/diff.h"
#include "cli/table_options.h"
#include "cli/view.h"
#include "views/costs.h"
#include "views/report.h"

static const double NOT_GIVEN = -1;

/* A gate at 5% must not let 8% pass as variation. In what looks like a rerun, a script or an input
 * may still have changed, so there too a gate allows no more than runs usually vary. */
static double default_variation(const struct hl_model *before, const struct hl_model *after,
                                double gate)
{
    if (gate == NOT_GIVEN)
        return hl_usual_variation(before, after);
    return hl_is_rerun(before, after) ? HL_USUAL_VARIATION : HL_MIN(HL_USUAL_VARIATION, gate);
}

static bool passes_gate(const struct hl_diff *diff, double gate)
{
    const struct hl_change *whole = &diff->whole;
    struct hl_scale scale = hl_job_scale(diff->tables[HL_AFTER].model, diff->options.measure);
    double before = (double)whole->amounts[HL_BEFORE].weight;

    if (whole->change <= gate * before)
        return true;
    hl_say("the whole grew from %s to %s, by more than %g%%%s",
           before > 0 ? hl_show_weight(scale, before).text : "0",
           hl_show_weight(scale, before + whole->change).text, 100 * gate,
           whole->significant ? "" : ", but that is within the noise");
    return !whole->significant;
}

/* A run that lacks ranks or samples would pass any gate. */
static bool is_fit_for_gate(const struct hl_model *model)
{
    HL_EACH(problem, model->problems)
        if (problem->kind == HL_PROBLEM_DAMAGED || problem->kind == HL_PROBLEM_MISSING ||
            problem->kind == HL_PROBLEM_CUT_SHORT || problem->kind == HL_PROBLEM_RUNNING) {
            hl_say("%s is incomplete, so --fail-above cannot judge it", model->path);
            return false;
        }
    return true;
}

static bool have_comparable_ranks(const struct hl_model *before, const struct hl_model *after)
{
    if (before->ranks.count == after->ranks.count ||
        (before->ranks.count == before->rank_count && after->ranks.count == after->rank_count))
        return true;
    hl_say("%s and %s sampled different ranks, so --fail-above cannot judge them; choose the same "
           "ones with --rank",
           before->path, after->path);
    return false;
}

int hl_command_diff(int argc, char **argv)
{
    struct hl_view view = {};
    struct hl_diff_view shown = {.limit = HL_USUAL_LIMIT};
    struct hl_diff_options compared = {.variation = NOT_GIVEN};
    double gate = NOT_GIVEN;
    const struct hl_option options[] = {
        {"by", 'b', "function|line|loop", "what a row is (default: function)", hl_take_choice,
         &compared.by},
        {"time", 0, "self|total|blocked", "which time to compare (default: self)", hl_take_choice,
         &compared.measure},
        {"fail-above", 0, "PERCENT",
         "exit with 1 if the whole grew by more than PERCENT and than the noise, or a run is "
         "incomplete",
         hl_take_percent, &gate},
        {"noise", 0, "PERCENT",
         "how much runs vary anyway (default: 10, or --fail-above if that is less; if the same "
         "binaries ran the same command, 25, or 10 under --fail-above)",
         hl_take_percent, &compared.variation},
        HL_LIMIT_OPTION(&shown.limit),
        HL_FORMAT_OPTION(&shown.format),
        HL_FULL_NAMES_OPTION(&shown.full_names),
        HL_INTERNALS_OPTION(&compared.internals),
        {},
    };
    const struct hl_usage usage = {
        .operands = "BEFORE AFTER",
        .description =
            "Shows what changed between two runs, in seconds, and tells real changes from noise. "
            "BEFORE and AFTER are result folders or profiles. The program may have been rebuilt, "
            "and its lines may have moved.",
        .options = options,
        .shared = hl_view_options(&view, HL_VIEW_ALL),
    };
    struct hl_operands paths = hl_parse_options(argc, argv, &usage);
    struct hl_error error;
    struct hl_diff diff;

    if (paths.count != 2)
        hl_usage_error("diff takes two results, BEFORE and AFTER");
    const struct hl_model *before =
        hl_view_load(&view, (struct hl_operands){paths.at, 1}, HL_LOAD_NAMES);
    const struct hl_model *after =
        hl_view_load(&view, (struct hl_operands){paths.at + 1, 1}, HL_LOAD_NAMES);
    if (compared.variation == NOT_GIVEN)
        compared.variation = default_variation(before, after, gate);
    if (!hl_diff_of(before, after, compared, &diff, &error)) {
        hl_say("%s", error.text);
        return hl_view_abandon(&view);
    }
    FILE *stream = hl_view_open(&view);
    (shown.format == HL_AS_TEXT ? hl_print_diff : hl_print_diff_records)(stream, &diff, &shown);
    fflush(stream);
    bool passed =
        gate == NOT_GIVEN || (is_fit_for_gate(before) && is_fit_for_gate(after) &&
                              have_comparable_ranks(before, after) && passes_gate(&diff, gate));
    hl_diff_free(&diff);
    return hl_view_finish(&view) == HL_EXIT_SUCCESS && passed ? HL_EXIT_SUCCESS : HL_EXIT_FAILURE;
}

#include "live/where.h"
#include "base/clock.h"
#include "cli/view.h"

static const char description[] =
    "Says where a job is, and whether it is stuck. Ranks and threads that are in the same place "
    "are grouped, and the likely culprit is named. The job runs on.\n"
    "PID is a program, a launcher or `hotline run` on this node. For a job on many nodes, send the "
    "launcher SIGUSR1 or SIGUSR2, and give the result folder as PATH; left out, it is the newest "
    "result here. Write a folder whose name is a number as ./123.";

static void say_damaged_files(const struct hl_model *model)
{
    HL_EACH(problem, model->problems)
        if (problem->kind == HL_PROBLEM_DAMAGED || problem->kind == HL_PROBLEM_NO_NAMES ||
            problem->kind == HL_PROBLEM_OLDER_RUNS)
            hl_say("%s", problem->text);
}

int hl_command_where(int argc, char **argv)
{
    struct hl_view view = {};
    uint64_t duration_ns = HL_NS_PER_S;
    const struct hl_option options[] = {
        {"watch", 'w', "SECONDS", "how long to look at a running job (default 1)", hl_take_duration,
         &duration_ns},
        {},
    };
    struct hl_operands operands = hl_parse_options(
        argc, argv,
        &(struct hl_usage){.operands = "PID | [PATH]...",
                           .description = description,
                           .options = options,
                           .shared = hl_view_options(&view, HL_VIEW_OUTPUT | HL_VIEW_SYMBOLS)});
    struct hl_load_options load = {.symbols = hl_view_symbols(&view)};
    pid_t pid = operands.count == 1 ? hl_parse_pid(operands.at[0]) : 0;
    struct hl_judgement judgement;
    struct hl_error error;

    if (duration_ns < HL_NS_PER_S / 10)
        hl_usage_error("--watch: it takes at least 0.1 s to tell anything");
    if (pid ? !hl_judge_job(&judgement, pid, duration_ns, &load, &error)
            : !hl_judge_saved(&judgement, operands.at, operands.count, &load, &error)) {
        hl_say("%s", error.text);
        return hl_view_abandon(&view);
    }
    say_damaged_files(judgement.model);
    struct hl_terminal out = hl_terminal_on(hl_view_open(&view));
    hl_print_scene(&out, &judgement.scene, &judgement.verdict,
                   pid ? HL_SCENE_LIVE : HL_SCENE_SAVED);
    hl_judgement_free(&judgement);
    return hl_view_finish(&view);
}

#include "live/top.h"
#include "base/clock.h"
#include "cli/view.h"
#include "live/processes.h"

static const char description[] =
    "A live table of the hottest lines of a job that is being sampled: each line's share since the "
    "last table, and since the start. It goes on until you press q or the job ends.\n"
    "PID is a program, a launcher or `hotline run` on this node.";

int hl_command_top(int argc, char **argv)
{
    struct hl_view view = {};
    struct hl_top_options top = {.interval_ns = HL_NS_PER_S};
    const struct hl_option options[] = {
        {"interval", 'd', "SECONDS", "the time between tables (default 1)", hl_take_duration,
         &top.interval_ns},
        {"count", 'n', "N", "stop after this many tables", hl_take_count, &top.table_count},
        {"rows", 0, "N", "show this many lines (default: what fits)", hl_take_count,
         &top.row_count},
        {},
    };
    struct hl_operands operands = hl_parse_options(
        argc, argv,
        &(struct hl_usage){.operands = "PID",
                           .description = description,
                           .options = options,
                           .shared = hl_view_options(&view, HL_VIEW_FILTERS | HL_VIEW_SYMBOLS)});
    pid_t pid = operands.count == 1 ? hl_parse_pid(operands.at[0]) : 0;
    struct hl_error error;

    if (!pid)
        hl_usage_error("give the pid of a running job");
    if (top.interval_ns < HL_NS_PER_S / 10)
        hl_usage_error("--interval: the shortest is 0.1 s");
    if (!hl_check_filters(&view.filters, &error))
        hl_usage_error("%s", error.text);
    top.load = (struct hl_load_options){.filters = view.filters, .symbols = hl_view_symbols(&view)};
    if (hl_show_top(pid, &top, &error))
        return hl_view_finish(&view);
    hl_say("%s", error.text);
    return hl_view_abandon(&view);
}

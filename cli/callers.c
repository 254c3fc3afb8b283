#include "views/callers.h"
#include "cli/table_options.h"
#include "cli/view.h"

int hl_command_callers(int argc, char **argv)
{
    struct hl_view view = {};
    struct hl_report_options report = {.limit = HL_USUAL_LIMIT};
    const struct hl_option options[] = {
        HL_LIMIT_OPTION(&report.limit),
        HL_FORMAT_OPTION(&report.format),
        HL_FULL_NAMES_OPTION(&report.full_names),
        HL_INTERNALS_OPTION(&report.table.internals),
        {},
    };
    const struct hl_usage usage = {
        .operands = "FUNCTION [PATH]...",
        .description = "Shows which lines call FUNCTION, what it calls, and the time that passes "
                       "through each call.\n"
                       "A part of the name is enough; add @FILE or @MODULE to choose among "
                       "namesakes. " HL_PATH_HELP,
        .options = options,
        .shared = hl_view_options(&view, HL_VIEW_ALL),
    };
    struct hl_operands operands = hl_parse_options(argc, argv, &usage);

    if (!operands.count || !*operands.at[0])
        hl_usage_error("name a function");
    struct hl_model *model = hl_view_load(
        &view, (struct hl_operands){operands.at + 1, operands.count - 1}, HL_LOAD_NAMES);
    hl_id function = hl_view_function(model, operands.at[0]);
    if (function == HL_NONE)
        return hl_view_abandon(&view);
    hl_print_callers(hl_view_open(&view), model, function, &report);
    return hl_view_finish(&view);
}

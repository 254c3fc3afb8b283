/* hotline annotate */
#include "views/annotate.h"
#include "cli/view.h"

int hl_command_annotate(int argc, char **argv)
{
    struct hl_view view = {};
    enum hl_listings listings = HL_LIST_BOTH;
    bool all = false;
    const struct hl_option options[] = {
        {"show", 0, "both|source|assembly", "what to list (default: both)", hl_take_choice,
         &listings},
        {"all", 'a', nullptr, "list the cold parts of a long function too", hl_take_flag, &all},
        {},
    };
    const struct hl_usage usage = {
        .operands = "FUNCTION [PATH]...",
        .description = "Lists the source and the assembly of FUNCTION, which may be named in part, "
                       "with the time of each line and instruction. Shares are of the function's "
                       "total, and '>' marks a tenth or more.\n" HL_PATH_HELP,
        .options = options,
        .shared = hl_view_options(&view, HL_VIEW_ALL),
    };
    struct hl_operands operands = hl_parse_options(argc, argv, &usage);

    if (!operands.count)
        hl_usage_error("name a function");
    const struct hl_model *model = hl_view_load(
        &view, (struct hl_operands){operands.at + 1, operands.count - 1}, HL_LOAD_NAMES);
    hl_id function = hl_view_function(model, operands.at[0]);
    if (function == HL_NONE)
        return hl_view_abandon(&view);

    struct hl_annotation annotation = hl_annotate(model, function);
    bool has_samples = annotation.cost.total > 0;
    if (has_samples) {
        struct hl_terminal out = hl_terminal_on(hl_view_open(&view));
        hl_print_annotation(&out, model, &annotation, listings, all);
    } else {
        hl_say("no code of %s was on the CPU in these samples; try 'hotline callers'",
               model->functions.at[function].short_name);
    }
    hl_annotation_free(&annotation);
    return has_samples ? hl_view_finish(&view) : hl_view_abandon(&view);
}

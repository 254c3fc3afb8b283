#include "views/tree.h"
#include "cli/table_options.h"
#include "cli/view.h"

static const size_t NOT_GIVEN = SIZE_MAX, USUAL_CALLER_LEVELS = 8;

int hl_command_tree(int argc, char **argv)
{
    struct hl_view view = {};
    struct hl_tree_options shape = {.least_share = 0.01};
    struct hl_tree_view shown = {.depth = NOT_GIVEN};
    const struct hl_option options[] = {
        {"bottom-up", 'u', nullptr, "start from where the time was spent, and go up to the callers",
         hl_take_flag, &shape.bottom_up},
        {"min-share", 'm', "PERCENT", "leave out smaller calls (default: 1)", hl_take_percent,
         &shape.least_share},
        {"depth", 'd', "N",
         "at most N levels, or all for 0 (default: 8 bottom-up as text, else all)", hl_take_count,
         &shown.depth},
        HL_FORMAT_OPTION(&shown.format),
        HL_FULL_NAMES_OPTION(&shown.full_names),
        HL_INTERNALS_OPTION(&shape.internals),
        {},
    };
    const struct hl_usage usage = {
        .operands = "[PATH]...",
        .description = "Prints the call tree. Inlined functions are in it, and recursion is folded "
                       "to one round. " HL_PATH_HELP,
        .options = options,
        .shared = hl_view_options(&view, HL_VIEW_ALL),
    };
    struct hl_operands paths = hl_parse_options(argc, argv, &usage);
    struct hl_tree tree = hl_tree_of(hl_view_load(&view, paths, HL_LOAD_NAMES), shape);

    if (shown.depth == NOT_GIVEN)
        shown.depth = shape.bottom_up && shown.format == HL_AS_TEXT ? USUAL_CALLER_LEVELS : 0;
    hl_print_tree(hl_view_open(&view), &tree, &shown);
    free(tree.nodes.at);
    return hl_view_finish(&view);
}

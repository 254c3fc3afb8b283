/* hotline hits */
#include "views/hits.h"
#include "cli/view.h"

int hl_command_hits(int argc, char **argv)
{
    struct hl_view view = {};
    bool all = false;
    const struct hl_option options[] = {
        {"all", 'a', nullptr, "also list the instructions without hits of each sampled function",
         hl_take_flag, &all},
        {},
    };
    const struct hl_usage usage = {
        .operands = "[PATH]...",
        .description = "Prints the pc_hits text of each process, also of a killed run: address, "
                       "hits, file, line and function of each sampled instruction.\n" HL_PATH_HELP,
        .options = options,
        .shared = hl_view_options(&view, HL_VIEW_ALL),
    };
    const struct hl_model *model =
        hl_view_load(&view, hl_parse_options(argc, argv, &usage), HL_LOAD_NAMES);

    if (all)
        hl_prepare_all_hits(model);
    FILE *stream = hl_view_open(&view);
    HL_EACH(process, model->processes)
        hl_print_hits(stream, model, process, all);
    return hl_view_finish(&view);
}

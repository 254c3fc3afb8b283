#include "analysis/merge.h"
#include "cli/view.h"

int hl_command_merge(int argc, char **argv)
{
    struct hl_view view = {};
    const char *output_path = nullptr;
    bool serial = false;
    const struct hl_option options[] = {
        {"output", 'o', "FILE", "the merged profile to write", hl_take_text, &output_path},
        {"serial", 0, nullptr, "do all the work in this process, though a launcher started it",
         hl_take_flag, &serial},
        {},
    };
    const struct hl_usage usage = {
        .operands = "[PATH]... -o FILE",
        .description = "Makes one profile of many. Every view reads it as it would read them, and "
                       "needs none of the binaries. " HL_PATH_HELP "\n"
                       "Under mpirun or srun the ranks share the work, and write the same file.",
        .options = options,
        .shared = hl_view_options(&view, HL_VIEW_SYMBOLS),
    };
    struct hl_operands paths = hl_parse_options(argc, argv, &usage);
    struct hl_merge_request request = {paths.at, paths.count, output_path, hl_view_symbols(&view)};
    struct hl_team team = {.size = 1};

    if (!output_path)
        hl_usage_error("say where the merged profile goes, with -o FILE");
    if (!serial && !hl_team_join(&team))
        return hl_view_finish(&view);
    bool merged = hl_merge(&request, &team);
    hl_team_leave(&team);
    return merged ? hl_view_finish(&view) : hl_view_abandon(&view);
}

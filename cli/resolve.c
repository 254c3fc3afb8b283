/* hotline resolve */
#include "views/resolve.h"
#include "analysis/load/inputs.h"
#include "base/text.h"
#include "cli/view.h"

#include <limits.h>

static bool resolve_all(struct hl_operands paths, bool live,
                        const struct hl_symbol_options *options, struct hl_error *error)
{
    struct hl_inputs inputs = {};
    HL_VECTOR(struct hl_resolve_target) targets = {};
    bool resolved = hl_find_inputs(&inputs, paths.at, paths.count, error);

    HL_EACH(file, inputs.files)
        if (!hl_ends_with(file->path, HL_SHARED_SYMBOLS_NAME))
            HL_PUSH(targets, (struct hl_resolve_target){.profile = file->path, .live = live});
    resolved = resolved && hl_resolve_profiles(targets.at, targets.count, options, error);
    free(targets.at);
    hl_inputs_free(&inputs);
    return resolved;
}

int hl_command_resolve(int argc, char **argv)
{
    struct hl_view view = {};
    struct hl_resolve_target target = {};
    size_t pid = 0, neighbours = 0;
    const struct hl_option options[] = {
        {"text", 0, "FILE", "where the text of the one profile goes (default: beside it)",
         hl_take_text, &target.text},
        {"live", 0, nullptr, "write only the text, as the profile is still in use", hl_take_flag,
         &target.live},
        {"pid", 0, "PID", "the profiled process, which may still hold binaries that were replaced",
         hl_take_count, &pid},
        {"neighbours", 0, "N",
         "with --text, also serve up to N ranks that ask at the socket on stdin", hl_take_count,
         &neighbours},
        {},
    };
    const struct hl_usage usage = {
        .operands = "[PATH]...",
        .description = "Writes the pc_hits text of each profile, and saves names, lines, hot code "
                       "and sampled source in the profile, so that it can be read without the "
                       "binaries. A run does this by itself, unless it is killed.\n" HL_PATH_HELP,
        .options = options,
        .shared = hl_view_options(&view, HL_VIEW_SYMBOLS),
    };
    struct hl_operands paths = hl_parse_options(argc, argv, &usage);
    struct hl_symbol_options symbols = *hl_view_symbols(&view);
    struct hl_error error;

    if (target.text && (paths.count != 1 || hl_is_folder(paths.at[0])))
        hl_usage_error("--text needs exactly one profile");
    if (pid > INT_MAX)
        hl_usage_error("--pid %zu is not a process id", pid);
    symbols.pid = (int)pid;
    target.profile = paths.at[0];
    if (target.text ? hl_resolve_with_neighbours(&target, neighbours, &symbols, &error)
                    : resolve_all(paths, target.live, &symbols, &error))
        return hl_view_finish(&view);
    hl_say("%s", error.text);
    return hl_view_abandon(&view);
}

#include "views/export/export.h"
#include "cli/table_options.h"
#include "cli/view.h"

#include <string.h>
#include <unistd.h>

enum format { NO_FORMAT = -1, FOLDED, PPROF, TRACE, CALLGRIND };
#define FORMATS "folded|pprof|trace|callgrind"

static void (*const writers[])(const struct hl_export *) = {
    [FOLDED] = hl_export_folded,
    [PPROF] = hl_export_pprof,
    [TRACE] = hl_export_trace,
    [CALLGRIND] = hl_export_callgrind,
};

static void check_usage(enum format format, enum hl_folded_count count, const char *path)
{
    if (format == NO_FORMAT)
        hl_usage_error("which format? Give --format " FORMATS);
    if (format != FOLDED && count != HL_COUNT_SAMPLES)
        hl_usage_error("--count is for --format folded");
    if (format == PPROF && (!path || strcmp(path, "-") == 0) && isatty(STDOUT_FILENO))
        hl_usage_error("the pprof format is binary: give -o FILE, or use a pipe");
}

int hl_command_export(int argc, char **argv)
{
    struct hl_view view = {};
    struct hl_export export = {};
    enum format format = NO_FORMAT;
    const struct hl_option options[] = {
        {"format", 'f', FORMATS,
         "folded stacks for flame graphs and speedscope, pprof's profile.proto, Chrome's trace "
         "events for Perfetto, or callgrind's for KCachegrind",
         hl_take_choice, &format},
        {"count", 0, HL_FOLDED_COUNTS,
         "what folded stacks count: samples (the default), microseconds of CPU time (or events), "
         "or microseconds blocked",
         hl_take_choice, &export.count},
        HL_INTERNALS_OPTION(&export.internals),
        {},
    };
    struct hl_operands paths = hl_parse_options(
        argc, argv,
        &(struct hl_usage){.operands = "[PATH]... --format FORMAT",
                           .description =
                               "Writes a profile in the format of another viewer. " HL_PATH_HELP,
                           .options = options,
                           .shared = hl_view_options(&view, HL_VIEW_ALL)});

    check_usage(format, export.count, view.output_path);
    export.model =
        hl_view_load(&view, paths, HL_LOAD_NAMES | (format == TRACE ? HL_LOAD_TIMELINE : 0));
    if (export.count == HL_COUNT_BLOCKED && !export.model->blocked_hits) {
        hl_say("%s has no blocked time: `hotline run --wall` records it", export.model->path);
        return hl_view_abandon(&view);
    }
    export.stream = hl_view_open(&view);
    writers[format](&export);
    return hl_view_finish(&view);
}

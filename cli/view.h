/* What the commands that show a profile have in common.
 *
 *     struct hl_view view = {};
 *     paths = hl_parse_options(argc, argv, &(struct hl_usage){
 *         ..., .shared = hl_view_options(&view, HL_VIEW_ALL)});
 *     model = hl_view_load(&view, paths, HL_LOAD_NAMES);
 *     print(model, hl_view_open(&view));
 *     return hl_view_finish(&view);
 */
#ifndef HL_CLI_VIEW_H
#define HL_CLI_VIEW_H

#include "analysis/load.h"
#include "base/output.h"
#include "cli/options.h"

enum hl_view_group {
    HL_VIEW_OUTPUT = 1,  /* -o FILE */
    HL_VIEW_FILTERS = 2, /* --rank, --thread, --region, --from, --to */
    HL_VIEW_SYMBOLS = 4, /* --debug-dir, --source-dir, --path-map */
    HL_VIEW_ALL = 7,
};

/* For the description of a command that takes PATHs. */
#define HL_PATH_HELP                                                                               \
    "PATH is a result folder, or any number of profiles; left out, it is the newest result here."

typedef HL_VECTOR(const char *) hl_text_list;

/* Starts zeroed. */
struct hl_view {
    struct hl_filters filters;
    const char *output_path; /* nullptr for stdout */
    bool quiet;              /* set it to show the model's problems yourself */

    hl_text_list debug_dirs, source_dirs, path_maps;
    struct hl_symbol_options symbols;
    HL_VECTOR(struct hl_option) options;
    HL_VECTOR(struct hl_model *) models;
    struct hl_output output;
};

/* As hl_take_text, for the file that a view writes. It refuses a profile, as in -o *.hotline. */
hl_option_taker hl_take_output;

/* The table of options for GROUPS, which fill in VIEW. */
const struct hl_option *hl_view_options(struct hl_view *view, unsigned groups);

/* Where the options said to look for binaries and sources. */
const struct hl_symbol_options *hl_view_symbols(struct hl_view *view);

/* Loads PARTS (enum hl_load_part) of PATHS and says their problems on stderr. The model belongs to
 * VIEW. If there is none to be had, says why and exits. */
struct hl_model *hl_view_load(struct hl_view *view, struct hl_operands paths, unsigned parts);

/* The function that the user means by TEXT. If there is none, or several, says so with the
 * candidates and returns HL_NONE. */
hl_id hl_view_function(const struct hl_model *model, const char *text);

/* Where to print. If it cannot be opened, says why and exits. */
FILE *hl_view_open(struct hl_view *view);

/* Puts the output, if it was opened, in place, frees VIEW, and returns the exit status. */
int hl_view_finish(struct hl_view *view);

/* The same after a failure that has been reported: an earlier file stays as it was. */
int hl_view_abandon(struct hl_view *view);

#endif

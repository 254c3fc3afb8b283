/* From the PATH arguments to the files that are read. */
#ifndef HL_ANALYSIS_LOAD_INPUTS_H
#define HL_ANALYSIS_LOAD_INPUTS_H

#include "analysis/load.h"
#include "format/reader.h"

struct hl_input {
    const char *path;
    hl_id folder;                 /* the argument that it was found in; HL_NONE if it was named */
    const struct hl_image *image; /* nullptr for a file */
};

/* Starts zeroed. */
struct hl_inputs {
    HL_VECTOR(struct hl_input) files; /* a folder's by name, which is by rank as a rule */
    HL_VECTOR(const char *) arguments;
    struct hl_strings strings;
    bool wants_dumps; /* set it to search folders for dumps in place of profiles */
};

/* PATHS are as for hl_model_load. A folder without profiles stands for the folders in it. The
 * shared symbols beside the profiles come last. */
bool hl_find_inputs(struct hl_inputs *inputs, char *const *paths, size_t path_count,
                    struct hl_error *error);

bool hl_is_folder(const char *path);

void hl_add_input(struct hl_inputs *inputs, const char *path, hl_id folder);
void hl_inputs_free(struct hl_inputs *inputs);

bool hl_open_input(struct hl_reader *reader, const struct hl_input *input);

#endif

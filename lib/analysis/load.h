/* Makes the model from profiles: raw or resolved, finished, killed or still growing, of one process
 * or merged. Dumps load in the same way. */
#ifndef HL_ANALYSIS_LOAD_H
#define HL_ANALYSIS_LOAD_H

#include "analysis/model.h"
#include "base/error.h"

/* The filters that every view takes, as the user typed them; nullptr lets everything through. */
struct hl_filters {
    const char *rank;   /* 0,4-7 */
    const char *thread; /* numbers, ranges and names, with commas between; names may have * and ? */
    const char *region; /* a name or a path (solve/halo), likewise; inner regions are included */
    /* Durations from the job's start. Samples are then made from the timeline's marks, one hit
     * for each, so that error bars are as wide as they should be. */
    const char *from, *to;
};

/* False means wrong usage. */
bool hl_check_filters(const struct hl_filters *filters, struct hl_error *error);

/* What a view needs beyond addresses. Each costs time. Code is read on first use. */
enum hl_load_part {
    HL_LOAD_NAMES = 1,    /* functions, lines, activities and folded stacks */
    HL_LOAD_TIMELINE = 2, /* marks and spans */
    HL_LOAD_DUMPS = 4,    /* from folders, the dumps in place of the profiles */
};

struct hl_load_options {
    unsigned parts;
    struct hl_filters filters;
    const struct hl_symbol_options
        *symbols; /* where to look for binaries; nullptr for the default */
};

/* PATHS are result folders and profiles; none means the newest result in the current folder. A
 * folder that holds several runs reads as its newest. Files that cannot be read become problems of
 * the model. Returns nullptr if that leaves nothing, or if a filter names what the job does not
 * have. Prints nothing but a progress bar: see hl_model_say_problems. */
struct hl_model *hl_model_load(char *const *paths, size_t path_count,
                               const struct hl_load_options *options, struct hl_error *error);

/* A profile or dump in memory, aligned to HL_ALIGNMENT. NAME stands for its path. */
struct hl_image {
    const char *name;
    const void *bytes;
    size_t size;
};

/* The same for IMAGES, which the model does not refer to afterwards. */
struct hl_model *hl_model_load_images(const struct hl_image *images, size_t image_count,
                                      const struct hl_load_options *options,
                                      struct hl_error *error);

#endif

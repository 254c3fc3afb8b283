/* The machinery under tables and trees: stacks boiled down to paths of keys, such as functions or
 * loops, and samples added up along those paths. */
#ifndef HL_ANALYSIS_PATHS_H
#define HL_ANALYSIS_PATHS_H

#include "analysis/cost.h"

/* The empty path. Its key is HL_NONE, and so is that of the first step of a cut-off stack. */
enum { HL_ROOT_PATH = 0 };

struct hl_path {
    hl_id parent; /* a lower id */
    hl_id key;
};

/* The field of a sample that says which path it has. */
enum hl_path_index { HL_PATH_OF_STACK, HL_PATH_OF_THREAD, HL_PATH_OF_REGION };

struct hl_paths {
    const struct hl_model *model;
    HL_VECTOR(struct hl_path) all;
    struct hl_map ids;
    enum hl_path_index index;
    /* By stack, thread or region; HL_NONE leaves samples out. "No region" follows the regions. */
    hl_id *of;
};

/* Has the root alone, and no samples. */
struct hl_paths hl_paths_new(const struct hl_model *model, enum hl_path_index index);
void hl_paths_free(struct hl_paths *paths);

/* Finds or adds the path that is PARENT and then KEY. */
hl_id hl_path_step(struct hl_paths *paths, hl_id parent, hl_id key);

/* Returns PATH with the steps for one more frame, which is at SITE. */
typedef hl_id hl_path_extender(struct hl_paths *paths, hl_id path, hl_id site, void *context);

/* An extender whose keys are lines. */
hl_path_extender hl_extend_by_lines;

/* Gives a path to each stack that has samples. EXTEND sees each frame of the tree of stacks once.
 */
struct hl_paths hl_paths_of_stacks(const struct hl_model *model, bool internals,
                                   hl_path_extender *extend, void *context);

/* Returns ROW_COUNT costs, to be freed. ROW_OF_PATH may hold HL_NONE. */
struct hl_cost *hl_paths_tally(const struct hl_paths *paths, const hl_id *row_of_path,
                               size_t row_count, enum hl_measure spread);

#endif

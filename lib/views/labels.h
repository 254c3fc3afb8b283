/* What text views call functions and places. */
#ifndef HL_VIEWS_LABELS_H
#define HL_VIEWS_LABELS_H

#include "analysis/model.h"
#include "views/terminal.h"

struct hl_labels {
    const struct hl_model *model;
    bool full_names;
    const char *namespace; /* "LAMMPS_NS::", if most functions are in one; else nullptr */
    bool namespace_omitted;
    struct hl_map overloaded; /* short names that stand for several functions */
    struct hl_strings strings;
};

/* A terminal that cuts nothing, if FULL_NAMES were asked for. */
struct hl_terminal hl_terminal_for_names(FILE *stream, bool full_names);

struct hl_labels hl_labels_of(const struct hl_model *model, bool full_names);
void hl_labels_free(struct hl_labels *labels);

/* Unless full names were asked for: without the usual namespace, and without arguments where they
 * are long or not needed to tell overloads apart. "" for HL_NONE. */
const char *hl_function_label(struct hl_labels *labels, hl_id function);

/* For CSV and JSON, where a name does not depend on what else ran. nullptr for HL_NONE. */
const char *hl_function_name(const struct hl_model *model, hl_id function, bool full);

/* "solver.c:44", "solver.c:44-45"; "" if FILE is nullptr. LAST_LINE may be 0. It lasts as LABELS
 * do.
 */
const char *hl_place_label(struct hl_labels *labels, const char *file, uint32_t line,
                           uint32_t last_line);

/* "Namespace LAMMPS_NS:: omitted." if a label so far has done so; else nullptr. */
const char *hl_labels_note(struct hl_labels *labels);

#endif

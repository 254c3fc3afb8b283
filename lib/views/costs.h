/* Weights, which are time or events, as cells of a grid and as fields of a record. */
#ifndef HL_VIEWS_COSTS_H
#define HL_VIEWS_COSTS_H

#include "analysis/cost.h"
#include "base/figures.h"
#include "views/grid.h"
#include "views/records.h"

/* How a column shows its weights. */
struct hl_scale {
    bool events;
    double largest;
};

/* For sums over the model's ranks, and for the weights of one rank. */
struct hl_scale hl_job_scale(const struct hl_model *model, enum hl_measure measure);
struct hl_scale hl_rank_scale(const struct hl_model *model, enum hl_measure measure);

/* "2.50 s" or "1,204"; "-" for nothing. */
struct hl_figure hl_show_weight(struct hl_scale scale, double weight);

void hl_weight_cell(struct hl_grid *grid, const struct hl_model *model, enum hl_measure measure,
                    uint64_t weight);
void hl_share_cell(struct hl_grid *grid, double share);

/* Minimum, mean, maximum and the rank that has it. They add nothing if the model has one rank. */
void hl_spread_columns(struct hl_grid *grid, const struct hl_model *model);
void hl_spread_cells(struct hl_grid *grid, const struct hl_model *model, struct hl_scale scale,
                     const struct hl_spread *spread);

/* "6.54 s of CPU time in 6,543 samples, 2 ranks", after TITLE. */
void hl_print_heading(struct hl_terminal *out, const struct hl_model *model, const char *title);

/* Sets NAME_s to seconds, or NAME_events to a count. */
void hl_json_weight(json_t *record, const char *name, bool events, double weight);

/* Self and total weight, share and hits; blocked time too, if the model has any. */
void hl_json_cost(json_t *record, const struct hl_model *model, const struct hl_cost *cost);
void hl_json_spread(json_t *record, const struct hl_model *model, bool events,
                    const struct hl_spread *spread);

/* The fields function, full_name and module. FUNCTION may be HL_NONE. */
void hl_json_function(json_t *record, const struct hl_model *model, hl_id function,
                      bool full_names);
void hl_json_place(json_t *record, const char *file, uint32_t line);

/* A new object with what the rows are part of: ranks, samples, their weight, and problems. */
json_t *hl_json_head(const struct hl_model *model);

#endif

/* For the files that make each kind of table. */
#ifndef HL_ANALYSIS_ROWS_H
#define HL_ANALYSIS_ROWS_H

#include "analysis/paths.h"
#include "analysis/table.h"

struct hl_table_draft {
    struct hl_table table;
    struct hl_map ids;
};

/* The id of the row with this key. A new one is blank, and *ADDED then points to it; else nullptr.
 */
hl_id hl_draft_row(struct hl_table_draft *draft, uint64_t first, uint64_t second,
                   struct hl_row **added);

/* Fills in the function, module, file and line of ROW, for FUNCTION's definition. */
void hl_describe_function(const struct hl_model *model, hl_id function, struct hl_row *row);

/* Gives the rows their costs. A nullptr ROW_OF_PATH means that the paths' keys are rows. */
void hl_draft_tally(struct hl_table_draft *draft, const struct hl_paths *paths,
                    const hl_id *row_of_path);

/* Sorts the rows, and ends the draft. */
struct hl_table hl_draft_finish(struct hl_table_draft *draft);

/* Each adds its rows to DRAFT, and returns paths whose keys are those rows. */
struct hl_paths hl_loop_rows(struct hl_table_draft *draft);
struct hl_paths hl_call_rows(struct hl_table_draft *draft);
struct hl_paths hl_thread_rows(struct hl_table_draft *draft);
struct hl_paths hl_rank_rows(struct hl_table_draft *draft);
struct hl_paths hl_region_rows(struct hl_table_draft *draft);

/* After the tally: adds what the runtime counted exactly. */
void hl_add_region_totals(struct hl_table_draft *draft);

#endif

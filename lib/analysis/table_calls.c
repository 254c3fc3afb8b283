/* Tables of the calls in which a program waits: into MPI, OpenMP or a lock, or wherever it blocks.
 */
#include "analysis/calls.h"
#include "analysis/rows.h"

static hl_id call_row(struct hl_table_draft *draft, hl_id stack)
{
    const struct hl_model *model = draft->table.model;
    struct hl_call call = hl_call_of(model, stack);
    hl_id line = draft->table.options.by == HL_BY_CALL_SITE ? call.line : HL_NONE;
    struct hl_row *added;
    hl_id row = hl_draft_row(draft, call.function, line, &added);

    if (added) {
        added->id = line;
        added->function = call.function;
        added->module = model->functions.at[call.function].module;
    }
    if (added && line != HL_NONE) {
        added->caller = model->lines.at[line].function;
        added->file = model->lines.at[line].file;
        added->line = model->lines.at[line].number;
    }
    return row;
}

struct hl_paths hl_call_rows(struct hl_table_draft *draft)
{
    const struct hl_model *model = draft->table.model;
    struct hl_paths paths = hl_paths_new(model, HL_PATH_OF_STACK);

    HL_EACH(sample, model->samples) {
        enum hl_activity activity = hl_sample_activity(model, sample);
        if (draft->table.options.mpi_only
                ? model->stacks.at[sample->stack].activity != HL_ACTIVITY_MPI
                : activity == HL_ACTIVITY_WORK)
            continue;
        hl_id *path = &paths.of[sample->stack];
        if (*path == HL_NONE)
            *path = hl_path_step(&paths, HL_ROOT_PATH, call_row(draft, sample->stack));
        draft->table.rows.at[paths.all.at[*path].key].activities[activity] += sample->weight;
    }
    return paths;
}

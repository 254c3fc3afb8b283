/* Which parts of which files make up the job, and in what order. Loading and merging share it. */
#ifndef HL_ANALYSIS_LOAD_PLAN_H
#define HL_ANALYSIS_LOAD_PLAN_H

#include "analysis/load/inputs.h"

/* A part of an input. Symbols take over the fields of the process before them, to sort with it.
 * There are no pointers in it: the ranks of a merge exchange these. */
struct hl_planned_part {
    hl_id input;
    uint32_t size;
    uint64_t offset;
    uint64_t run_id, start_unix_ns, elapsed_ns;
    uint32_t rank, rank_count, pid;
    bool primary;
    bool alone; /* no other process came before it in its file */
    bool symbols;
    bool shared;   /* symbols of no one run */
    bool snapshot; /* a look at a process, of which there may be many */
};

typedef HL_VECTOR(struct hl_planned_part) hl_plan;

/* Appends the part that READER has just read from INPUT. Returns false if it belongs before the
 * parts so far, repeats one, or is of another run: the plan then needs hl_settle_plan. */
bool hl_plan_part(hl_plan *plan, const struct hl_reader *reader, hl_id input);

/* Appends the parts of the inputs in RANGE. A damaged file adds a problem to MODEL instead. */
void hl_survey(hl_plan *plan, const struct hl_inputs *inputs, struct hl_range range,
               struct hl_model *model);

/* Drops a folder's older runs and repeated processes, says so in MODEL's problems, and puts the
 * rest in the model's order. */
void hl_settle_plan(hl_plan *plan, const struct hl_inputs *inputs, struct hl_model *model);

/* Fills in what MODEL says of the job as a whole, and names those of the RANKS (a list, or nullptr
 * for all) that are missing. Fails if the plan has no process. */
bool hl_describe_job(const hl_plan *plan, const struct hl_inputs *inputs, const char *ranks,
                     struct hl_model *model, struct hl_error *error);

/* Reads PART into READER, which stays on its file from call to call. */
bool hl_read_planned(struct hl_reader *reader, const struct hl_inputs *inputs,
                     const struct hl_planned_part *part);

#endif

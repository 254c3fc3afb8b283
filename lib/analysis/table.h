/* Adds up a model's samples into rows. It takes one pass over the samples and one over the distinct
 * stacks, whatever the number of ranks. The model needs names. */
#ifndef HL_ANALYSIS_TABLE_H
#define HL_ANALYSIS_TABLE_H

#include "analysis/cost.h"

enum hl_table_kind {
    HL_BY_FUNCTION, /* inlined functions have rows of their own */
    HL_BY_LINE,
    HL_BY_LOOP,   /* with a row for what each function does outside its loops */
    HL_BY_MODULE, /* where the code lies: nothing is folded */
    HL_BY_THREAD, /* over several ranks, threads of one number and name share a row */
    HL_BY_RANK,
    HL_BY_REGION, /* and a row for the rest; spreads, and HL_TOTAL's order, are of elapsed time */
    /* Time in MPI, OpenMP and locks, and blocked time: by the call, or by the call and its line. */
    HL_BY_CALL,
    HL_BY_CALL_SITE,
};

struct hl_table_options {
    enum hl_table_kind by;
    enum hl_measure measure; /* orders the rows, largest first, and is what spreads are of */
    bool internals;          /* do not fold the insides of MPI, OpenMP and locks into their calls */
    bool mpi_only;           /* for the tables of calls */
};

/* What does not apply to a kind of row is HL_NONE, nullptr or 0. */
struct hl_row {
    hl_id id; /* of its function, line, module, (first) thread, rank or region */
    hl_id function, module;
    hl_id caller;     /* of a call site: the function that holds FILE and LINE */
    const char *file; /* for a function, where it is defined */
    uint32_t line, last_line;
    const struct hl_loop *loop;
    bool lacks_code;              /* so it is not known whether it lies in a loop */
    uint64_t entries, elapsed_ns; /* of a region, summed over threads */
    /* For threads, ranks and calls: their weight by what they did. */
    uint64_t activities[HL_ACTIVITY_COUNT];
    struct hl_cost cost;
};

struct hl_table {
    const struct hl_model *model;
    struct hl_table_options options;
    HL_VECTOR(struct hl_row) rows; /* to be freed; threads, ranks and regions may have no samples */
};

struct hl_table hl_table_of(const struct hl_model *model, struct hl_table_options options);

/* The loop around FUNCTION's hottest instruction, or nullptr. It reads no other code. */
const struct hl_loop *hl_hottest_loop(const struct hl_model *model, hl_id function);

/* Whether LINE lies in the text of LOOP. */
bool hl_loop_has_line(const struct hl_loop *loop, const struct hl_line *line);

/* Of the functions inlined at SITE, the one in whose text LOOP is written. */
hl_id hl_function_with_loop(const struct hl_model *model, hl_id site, const struct hl_loop *loop);

/* Two tables, each with a row for each calling line. */
struct hl_neighbours {
    struct hl_cost cost; /* of the function itself */
    /* FUNCTION is the caller, or HL_NONE where the stack ends. */
    struct hl_table callers;
    /* FUNCTION is the callee, and FILE and LINE are where it is called. */
    struct hl_table callees;
};

/* The rows' measure is HL_TOTAL: all the time that passed through the call. */
struct hl_neighbours hl_neighbours_of(const struct hl_model *model, hl_id function, bool internals);

#endif

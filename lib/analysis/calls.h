/* The call in which a thread waits. */
#ifndef HL_ANALYSIS_CALLS_H
#define HL_ANALYSIS_CALLS_H

#include "analysis/model.h"

struct hl_call {
    hl_id function;
    hl_id line; /* that made the call; HL_NONE if that is unknown */
};

/* For a stack inside MPI, OpenMP or a lock, the call into that. For any other, which should be a
 * blocked one, the call into the library that it ends in: fwrite, not the write below it. */
struct hl_call hl_call_of(const struct hl_model *model, hl_id stack);

#endif

/* One table of `hotline top`. */
#ifndef HL_LIVE_HOT_LINES_H
#define HL_LIVE_HOT_LINES_H

#include "analysis/model.h"
#include "views/terminal.h"

/* What the previous table counted. Starts zeroed. */
struct hl_hot_lines_memory {
    struct hl_strings keys;
    HL_VECTOR(uint64_t) weights; /* by key */
};

/* Prints a heading and at most ROW_COUNT lines, those first that gained most since the last call.
 */
void hl_print_hot_lines(struct hl_terminal *out, const struct hl_model *model, size_t row_count,
                        struct hl_hot_lines_memory *memory);

void hl_hot_lines_forget(struct hl_hot_lines_memory *memory);

#endif

/* What `hotline diff` prints. */
#ifndef HL_VIEWS_DIFF_H
#define HL_VIEWS_DIFF_H

#include "analysis/diff.h"
#include "views/records.h"

struct hl_diff_view {
    bool full_names;
    size_t limit; /* as in views/report.h */
    enum hl_view_format format;
};

/* As text, and as CSV or JSON. */
void hl_print_diff(FILE *stream, const struct hl_diff *diff, const struct hl_diff_view *view);
void hl_print_diff_records(FILE *stream, const struct hl_diff *diff,
                           const struct hl_diff_view *view);

#endif

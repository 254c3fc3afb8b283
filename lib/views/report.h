/* The tables of `hotline report --by`. */
#ifndef HL_VIEWS_REPORT_H
#define HL_VIEWS_REPORT_H

#include "analysis/table.h"
#include "views/records.h"

struct hl_report_options {
    struct hl_table_options table;
    bool by_name; /* sort by name or number instead of by the table's measure */
    bool full_names;
    size_t limit; /* of rows; HL_USUAL_LIMIT is a screenful of text, and all of CSV and JSON */
    enum hl_view_format format;
};

static constexpr size_t HL_USUAL_LIMIT = SIZE_MAX;

void hl_print_report(FILE *stream, const struct hl_model *model,
                     const struct hl_report_options *options);

/* How many of COUNT rows LIMIT lets through. A limit of 0 lets all through. */
size_t hl_rows_within(size_t count, size_t limit, enum hl_view_format format);

#endif

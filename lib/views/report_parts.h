/* Shared by the files behind views/report.h. */
#ifndef HL_VIEWS_REPORT_PARTS_H
#define HL_VIEWS_REPORT_PARTS_H

#include "views/costs.h"
#include "views/labels.h"
#include "views/report.h"

/* One table on its way to the terminal. */
struct hl_sheet {
    struct hl_terminal *out;
    struct hl_labels *labels;
    const struct hl_table *table;
    size_t limit;
    struct hl_grid grid;
};

void hl_print_code_table(struct hl_sheet *sheet); /* functions, lines, loops, modules and calls */
void hl_print_thread_table(struct hl_sheet *sheet);
void hl_print_rank_table(struct hl_sheet *sheet);
void hl_print_region_table(struct hl_sheet *sheet);

/* Prints the sheet's grid, and what the rows after the first SHOWN add up to. */
void hl_finish_sheet(struct hl_sheet *sheet, size_t shown);

void hl_print_table_records(FILE *stream, const struct hl_table *table,
                            const struct hl_report_options *options);

#endif

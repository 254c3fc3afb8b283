/* Shared by the files that print the summary as text. */
#ifndef HL_VIEWS_SUMMARY_PARTS_H
#define HL_VIEWS_SUMMARY_PARTS_H

#include "analysis/summary.h"
#include "views/labels.h"

struct hl_summary_page {
    struct hl_terminal *out;
    struct hl_labels *labels;
    const struct hl_model *model;
    const struct hl_summary *summary;
};

/* In the order of the page. Each starts with an empty line, if it has anything to show. */
void hl_print_resources(const struct hl_summary_page *page);
void hl_print_hotspots(const struct hl_summary_page *page);
void hl_print_findings(const struct hl_summary_page *page);

#endif

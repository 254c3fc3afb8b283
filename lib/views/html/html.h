/* One self-contained page. lib/views/page/ is what runs in the browser; this folder writes the data
 * that it shows, as page/model/data.js describes it. */
#ifndef HL_VIEWS_HTML_HTML_H
#define HL_VIEWS_HTML_HTML_H

#include "analysis/load.h"

/* What the models must be loaded with. */
#define HL_PAGE_PARTS (HL_LOAD_NAMES | HL_LOAD_TIMELINE)

struct hl_page {
    const struct hl_model *model;
    const struct hl_model *before; /* to compare it with, or nullptr */
    const char *path;              /* of the page; "-" is stdout */
    bool without_source;

    size_t source_lines, source_files; /* what hl_write_page embedded */
};

/* The file appears whole or not at all. Prints nothing. */
bool hl_write_page(struct hl_page *page, struct hl_error *error);

#endif

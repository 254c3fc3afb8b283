#include "analysis/diff.h"
#include "base/output.h"
#include "views/html/draft.h"

#include <string.h>

/* lib/views/page/, joined by make/page.mk. */
static const char page_template[] = {
#embed "page/page.html" suffix(, 0)
};

#define DATA_PLACE "\"DATA\""

/* The terms on which the page judges a change, under whatever filters. nullptr after a failure. */
static json_t *comparison_json(const struct hl_page *page, struct hl_error *error)
{
    struct hl_diff diff;
    struct hl_diff_options options = {.by = HL_BY_FUNCTION,
                                      .measure = HL_SELF,
                                      .variation = hl_usual_variation(page->before, page->model)};

    if (!hl_diff_of(page->before, page->model, options, &diff, error))
        return nullptr;
    json_t *comparison =
        json_pack("{sf sf}", "variation", options.variation, "sigmas", diff.sigmas);
    hl_diff_free(&diff);
    return comparison;
}

/* Without a '<', nothing in the data can end its element or start a comment there. JSON has one
 * only in strings, where it may be escaped. */
static int write_escaped(const char *json, size_t size, void *stream)
{
    for (const char *bracket; (bracket = memchr(json, '<', size));) {
        fwrite(json, 1, bracket - json, stream);
        fputs("\\u003c", stream);
        size -= bracket + 1 - json;
        json = bracket + 1;
    }
    fwrite(json, 1, size, stream);
    return 0;
}

bool hl_write_page(struct hl_page *page, struct hl_error *error)
{
    json_t *comparison = page->before ? comparison_json(page, error) : json_null();
    struct hl_output output;

    if (!comparison || !hl_output_open(&output, page->path, error)) {
        json_decref(comparison);
        return false;
    }
    json_t *runs = json_array();
    if (page->before)
        json_array_append_new(runs, hl_run_json(page, page->before));
    json_array_append_new(runs, hl_run_json(page, page->model));
    json_t *data = json_pack("{so so}", "runs", runs, "comparison", comparison);

    const char *place = strstr(page_template, DATA_PLACE);
    fwrite(page_template, 1, place - page_template, output.stream);
    json_dump_callback(data, write_escaped, output.stream, JSON_COMPACT);
    fputs(place + strlen(DATA_PLACE), output.stream);
    json_decref(data);
    return hl_output_commit(&output, error);
}

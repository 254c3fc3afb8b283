/* One process's regions, their totals and their spans. */
#include "analysis/load/filters.h"
#include "analysis/load/loader.h"

#include <string.h>

/* Longer paths lose their start, so that deep nesting does not take quadratic memory. */
enum { MAX_PARENT_PATH = 1000 };

static hl_id add_region(struct hl_loader *loader, hl_id parent, const char *name)
{
    struct hl_model *model = loader->model;
    struct hl_region region = {parent, name, name};

    if (parent != HL_NONE) {
        const char *outer = model->regions.at[parent].path;
        bool fits = strnlen(outer, MAX_PARENT_PATH) < MAX_PARENT_PATH;
        region.path = hl_intern_format(&model->strings, "%s/%s", fits ? outer : "...", name);
    }
    bool passes =
        hl_region_passes(loader, parent) || hl_region_is_named(&loader->options->filters, &region);
    HL_PUSH(loader->region_passes, passes);
    HL_PUSH(model->regions, region);
    return model->regions.count - 1;
}

void hl_load_regions(struct hl_loader *loader)
{
    loader->region_ids.count = 0;
    HL_EACH(ref, loader->part->refs[HL_RECORD_REGION]) {
        const struct hl_region_record *record = hl_part_record(loader->part, *ref);
        hl_id parent = hl_loaded_region(loader, record->parent);
        const char *name = hl_intern(&loader->model->strings, record->name);
        hl_id *id = hl_map_slot(&loader->regions, parent, (uintptr_t)name);
        if (*id == HL_NONE)
            *id = add_region(loader, parent, name);
        HL_PUSH(loader->region_ids, *id);
    }
}

/* Fills in whose VISIT it is. Returns false if the filters reject it. */
static bool identify(const struct hl_loader *loader, const struct hl_region_total_record *total,
                     struct hl_span *visit)
{
    visit->thread = hl_loaded_thread(loader, total->thread);
    visit->region = hl_loaded_region(loader, total->region);
    return visit->thread != HL_NONE && hl_region_passes(loader, visit->region);
}

static void add_total(struct hl_model *model, const struct hl_span *visit, uint64_t entries,
                      uint64_t elapsed_ns)
{
    HL_PUSH(model->region_totals,
            (struct hl_region_total){visit->thread, visit->region, entries, elapsed_ns});
}

static void add_span(struct hl_loader *loader, struct hl_span span)
{
    if (span.left_at < span.entered_at || span.left_at <= loader->from_unix_ns ||
        span.entered_at >= loader->to_unix_ns)
        return;
    span.entered_at = HL_MAX(span.entered_at, loader->from_unix_ns);
    span.left_at = HL_MIN(span.left_at, loader->to_unix_ns);
    if (loader->windowed)
        add_total(loader->model, &span, 1, span.left_at - span.entered_at);
    if (loader->options->parts & HL_LOAD_TIMELINE)
        HL_PUSH(loader->model->spans, span);
}

static void load_totals(struct hl_loader *loader)
{
    HL_EACH(ref, loader->part->refs[HL_RECORD_REGION_TOTAL]) {
        const struct hl_region_total_record *total = hl_part_record(loader->part, *ref);
        struct hl_span open = {};
        if (!identify(loader, total, &open))
            continue;
        if (total->entered_at) {
            open.entered_at = loader->process->started_at + total->entered_at;
            open.left_at = HL_MAX(open.entered_at, loader->model->threads.at[open.thread].ended_at);
            add_span(loader, open);
        }
        if (!loader->windowed)
            add_total(loader->model, &open, total->entries,
                      total->elapsed_ns + (open.left_at - open.entered_at));
    }
}

static void load_spans(struct hl_loader *loader)
{
    uint64_t start = loader->process->started_at;

    HL_EACH(ref, loader->part->refs[HL_RECORD_SPAN]) {
        const struct hl_span_record *record = hl_part_record(loader->part, *ref);
        struct hl_span span = {.entered_at = start + record->entered_at,
                               .left_at = start + record->left_at};
        if (identify(loader, hl_part_record(loader->part, record->total), &span))
            add_span(loader, span);
    }
}

static int compare_totals(const void *left, const void *right)
{
    const struct hl_region_total *a = left, *b = right;

    return a->thread != b->thread ? HL_COMPARE(a->thread, b->thread)
                                  : HL_COMPARE(a->region, b->region);
}

static int compare_spans(const void *left, const void *right)
{
    const struct hl_span *a = left, *b = right;

    if (a->thread != b->thread)
        return HL_COMPARE(a->thread, b->thread);
    if (a->entered_at != b->entered_at)
        return HL_COMPARE(a->entered_at, b->entered_at);
    return a->left_at != b->left_at ? HL_COMPARE(b->left_at, a->left_at)
                                    : HL_COMPARE(a->region, b->region);
}

/* Leaves one total for each thread and region, of those from FIRST on. */
static void add_up_totals(struct hl_model *model, size_t first)
{
    struct hl_region_total *totals = model->region_totals.at;
    size_t last = first;

    qsort(totals + first, model->region_totals.count - first, sizeof *totals, compare_totals);
    for (size_t i = first + 1; i < model->region_totals.count; i++) {
        if (compare_totals(&totals[last], &totals[i]) != 0) {
            totals[++last] = totals[i];
            continue;
        }
        totals[last].entries += totals[i].entries;
        totals[last].elapsed_ns += totals[i].elapsed_ns;
    }
    model->region_totals.count = last + 1;
}

void hl_load_visits(struct hl_loader *loader)
{
    struct hl_model *model = loader->model;
    size_t first_total = model->region_totals.count, first_span = model->spans.count;

    load_totals(loader);
    if (loader->windowed || loader->options->parts & HL_LOAD_TIMELINE)
        load_spans(loader);
    if (model->region_totals.count > first_total)
        add_up_totals(model, first_total);
    if (model->spans.count > first_span)
        qsort(model->spans.at + first_span, model->spans.count - first_span,
              sizeof *model->spans.at, compare_spans);
}

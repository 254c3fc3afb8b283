#include "runtime/sampling/regions.h"

#include "runtime/process.h"
#include "runtime/record/thread_records.h"

#include <string.h>

/* After each batch of spans, the next ones must be longer, so their number grows with the logarithm
 * of the run's length. */
enum { SPANS_PER_BATCH = 256, SPANS_ACROSS_RUN = 1024 };

static void *record_at(hl_ref ref)
{
    return hl_image_at(&hl_profile.image, ref);
}

static hl_ref find_region(hl_ref parent, const char *name)
{
    _Alignas(HL_ALIGNMENT) char key[sizeof(struct hl_region_record) + HL_MAX_REGION_NAME + 1] = {0};
    size_t length = strnlen(name, HL_MAX_REGION_NAME);
    struct hl_region_record head = {hl_make_tag(HL_RECORD_REGION, sizeof head + length + 1),
                                    parent};

    memcpy(key, &head, sizeof head);
    memcpy(key + sizeof head, name, length);
    return hl_image_intern(&hl_profile.image, key, hl_tag_size(head.tag), HL_LIMIT_STACKS);
}

static hl_ref find_total(struct hl_thread *self, const char *name)
{
    struct hl_region_total_record key = {.tag = hl_make_tag(HL_RECORD_REGION_TOTAL, sizeof key),
                                         .thread = hl_thread_record_of(self),
                                         .region = find_region(self->regions.innermost, name)};

    if (!key.thread || !key.region)
        return 0;
    return hl_image_intern(&hl_profile.image, &key,
                           offsetof(struct hl_region_total_record, entries), HL_LIMIT_STACKS);
}

/* The same address may hold another name by now. */
static bool is_total_of(hl_ref ref, const struct hl_thread *self, const char *name)
{
    const struct hl_region_total_record *total = record_at(ref);

    if (!ref)
        return false;
    const struct hl_region_record *region = record_at(total->region);
    return region->parent == self->regions.innermost && !strcmp(region->name, name);
}

void hl_region_begin(const char *name)
{
    struct hl_thread *self = hl_self;

    if (!self || !self->is_sampled || self->regions.depth++ >= HL_MAX_REGION_DEPTH)
        return;
    struct hl_regions *regions = &self->regions;
    name = name && *name ? name : "(unnamed)";
    if (!regions->has_recent_totals)
        memset(regions->recent_totals, 0, sizeof regions->recent_totals);
    regions->has_recent_totals = true;
    hl_ref *recent =
        &regions->recent_totals[((uintptr_t)name + regions->innermost) % HL_REGION_CACHE_SIZE];
    if (!is_total_of(*recent, self, name))
        *recent = find_total(self, name);
    struct hl_visit *visit = &regions->visits[regions->depth - 1];
    *visit = (struct hl_visit){*recent, regions->innermost, hl_now()};
    if (!visit->total)
        return;
    struct hl_region_total_record *total = record_at(visit->total);
    total->entered_at = visit->entered_at;
    hl_count(&total->entries, 1);
    regions->innermost = total->region;
}

static void add_span(struct hl_regions *regions, const struct hl_visit *visit, uint64_t now)
{
    struct hl_span_record span = {hl_make_tag(HL_RECORD_SPAN, sizeof span), visit->total,
                                  visit->entered_at, now};

    if (hl_profile.image.size < HL_LIMIT_TIMELINES)
        hl_image_append(&hl_profile.image, &span, sizeof span);
    if (++regions->span_count % SPANS_PER_BATCH == 0)
        regions->shortest_span_ns = 2 * regions->shortest_span_ns + now / SPANS_ACROSS_RUN;
}

void hl_region_end(void)
{
    struct hl_thread *self = hl_self;

    if (!self || !self->is_sampled || !self->regions.depth)
        return;
    if (--self->regions.depth >= HL_MAX_REGION_DEPTH)
        return;
    const struct hl_visit *visit = &self->regions.visits[self->regions.depth];
    if (!visit->total)
        return;
    struct hl_region_total_record *total = record_at(visit->total);
    uint64_t now = hl_now();
    self->regions.innermost = visit->outer;
    total->entered_at = 0;
    hl_count(&total->elapsed_ns, now - visit->entered_at);
    if (now - visit->entered_at >= self->regions.shortest_span_ns)
        add_span(&self->regions, visit, now);
}

void hl_regions_leave_all(void)
{
    while (hl_self->regions.depth)
        hl_region_end();
}

void hl_regions_reset(struct hl_regions *regions)
{
    memset(regions, 0, offsetof(struct hl_regions, visits));
}

#include "runtime/record/timeline.h"

static unsigned bit_length(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static uint64_t marks_in_parts(unsigned part_count)
{
    return part_count ? (uint64_t)HL_FIRST_MARKS << (part_count - 1) : 0;
}

static void extend(struct hl_timeline *timeline, struct hl_image *image, size_t size_limit)
{
    uint64_t marks =
        marks_in_parts(timeline->part_count + 1) - marks_in_parts(timeline->part_count);
    struct hl_timeline_record part = {
        hl_make_tag(HL_RECORD_TIMELINE, sizeof part + marks * sizeof(struct hl_mark)),
        timeline->thread, timeline->counts_type, timeline->unit};
    hl_ref ref = image->size < size_limit ? hl_image_append(image, &part, sizeof part) : 0;

    if (ref)
        timeline->parts[timeline->part_count++] = ref;
    timeline->is_complete = !ref || timeline->part_count == HL_TIMELINE_PARTS;
}

/* In round R, samples CAPACITY << (R - 1) and up, every 2^R-th sample is kept. The J-th of them
 * takes the slot of the J-th sample that round R gives up. Returns false if SAMPLE is not kept. */
static bool find_slot(uint64_t sample, uint64_t capacity, uint64_t *slot)
{
    while (sample >= capacity) {
        unsigned round = bit_length(sample / capacity);
        if (sample % (UINT64_C(1) << round))
            return false;
        uint64_t nth = (sample - (capacity << (round - 1))) >> round;
        sample = (2 * nth + 1) << (round - 1);
    }
    *slot = sample;
    return true;
}

void hl_timeline_add(struct hl_timeline *timeline, struct hl_image *image, hl_ref count,
                     const struct hl_sample *sample, size_t size_limit)
{
    uint64_t number = timeline->samples++, slot;

    timeline->weight += sample->weight;
    if (!timeline->is_complete && number == marks_in_parts(timeline->part_count))
        extend(timeline, image, size_limit);
    if (!timeline->part_count || !find_slot(number, marks_in_parts(timeline->part_count), &slot))
        return;
    unsigned part = bit_length(slot / HL_FIRST_MARKS);
    struct hl_timeline_record *record = hl_image_at(image, timeline->parts[part]);
    volatile struct hl_mark *mark = &record->marks[slot - marks_in_parts(part)];
    /* Void while it changes, in case of a kill. */
    mark->count = 0;
    mark->cumulative = (uint32_t)(timeline->weight / timeline->unit);
    mark->time_core = sample->at / 1000 << HL_MARK_CORE_BITS | (sample->core & HL_UNKNOWN_CORE);
    mark->count = count;
}

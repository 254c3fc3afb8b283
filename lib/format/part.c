#include "format/part.h"

#include "format/position.h"

#include <string.h>

/* Far above any real figure, and low enough for sums not to overflow. A file that is changed in
 * place has no checksum, so these are what catches a damaged counter. */
static constexpr uint64_t MAX_DURATION = UINT64_C(1) << 57;
static constexpr uint64_t MAX_TOTAL = UINT64_C(1) << 62;

static const char wrong_reference[] = "a record refers to one that is not there";
static const char wrong_length[] = "a record's content does not fit its size";
static const char wrong_figure[] = "a record holds an impossible figure";

static const uint16_t least_sizes[HL_RECORD_TYPE_COUNT] = {
    [HL_RECORD_PENDING] = HL_ALIGNMENT,
    [HL_RECORD_PROCESS] = sizeof(struct hl_process_record),
    [HL_RECORD_NOTE] = sizeof(struct hl_note_record),
    [HL_RECORD_MODULE] = sizeof(struct hl_module_record),
    [HL_RECORD_THREAD] = sizeof(struct hl_thread_record),
    [HL_RECORD_FRAME] = sizeof(struct hl_frame_record),
    [HL_RECORD_COUNT] = sizeof(struct hl_count_record),
    [HL_RECORD_BLOCKED] = sizeof(struct hl_count_record),
    [HL_RECORD_TIMELINE] = sizeof(struct hl_timeline_record),
    [HL_RECORD_REGION] = sizeof(struct hl_region_record),
    [HL_RECORD_REGION_TOTAL] = sizeof(struct hl_region_total_record),
    [HL_RECORD_SPAN] = sizeof(struct hl_span_record),
    [HL_RECORD_POSITION] = sizeof(struct hl_position_record),
    [HL_RECORD_SYMBOLS] = sizeof(struct hl_symbols_record),
};

#define EXTEND_WITH_ZEROS(vector, wanted)                                                          \
    do {                                                                                           \
        if ((wanted) > (vector).count) {                                                           \
            HL_RESERVE(vector, wanted);                                                            \
            memset((vector).at + (vector).count, 0,                                                \
                   ((wanted) - (vector).count) * sizeof *(vector).at);                             \
            (vector).count = (wanted);                                                             \
        }                                                                                          \
    } while (0)

/* The room in RECORD for its last member. */
#define ROOM(record) (hl_tag_size((record)->tag) - sizeof *(record))

static inline bool has(const struct hl_part *part, enum hl_record_type type, hl_ref ref)
{
    return hl_part_find(part, type, ref) != HL_NONE;
}

static const char *check_process(const struct hl_process_record *process)
{
    bool possible = process->rank < HL_MAX_RANKS && process->rank_count <= HL_MAX_RANKS &&
                    process->ending <= HL_ENDING_EXEC && process->elapsed_ns < MAX_DURATION &&
                    (process->start_unix_ns | process->user_ns | process->system_ns) < MAX_TOTAL;
    return possible ? nullptr : wrong_figure;
}

static const char *check_note(const struct hl_part *part, const struct hl_note_record *note)
{
    if (note->size >= ROOM(note) || note->bytes[note->size])
        return wrong_length;
    return has(part, HL_RECORD_PROCESS, note->process) ? nullptr : wrong_reference;
}

static const char *check_module(struct hl_part *part, const struct hl_module_record *module,
                                hl_ref ref)
{
    if (module->build_id_size > HL_MAX_BUILD_ID || !memchr(module->path, 0, ROOM(module)))
        return wrong_length;
    if (module->number == HL_NO_MODULE)
        return wrong_figure;
    EXTEND_WITH_ZEROS(part->modules_by_number, (size_t)module->number + 1);
    part->modules_by_number.at[module->number] = ref;
    return nullptr;
}

static const char *check_thread(const struct hl_part *part, const struct hl_thread_record *thread)
{
    if ((thread->started_at | thread->ended_at) >= MAX_DURATION || thread->cpu_ns >= MAX_TOTAL)
        return wrong_figure;
    return has(part, HL_RECORD_PROCESS, thread->process) ? nullptr : wrong_reference;
}

static inline const char *check_frame(struct hl_part *part, const struct hl_frame_record *frame)
{
    unsigned module = hl_place_module(frame->place), depth = 1;

    if (module != HL_NO_MODULE &&
        (module >= part->modules_by_number.count || !part->modules_by_number.at[module]))
        return "a frame lies in a module that is not there";
    if (frame->caller >= HL_STACK_END_COUNT) {
        hl_id caller = hl_part_find(part, HL_RECORD_FRAME, frame->caller);
        if (caller == HL_NONE)
            return wrong_reference;
        depth += part->frame_depths.at[caller];
    }
    HL_PUSH(part->frame_depths, depth);
    return depth > HL_MAX_NESTING ? "a stack is impossibly deep" : nullptr;
}

static inline const char *check_count(const struct hl_part *part,
                                      const struct hl_count_record *count)
{
    if (!has(part, HL_RECORD_THREAD, count->thread) || !has(part, HL_RECORD_FRAME, count->frame) ||
        (count->region && !has(part, HL_RECORD_REGION, count->region)))
        return wrong_reference;
    return count->hits <= HL_MAX_HITS && count->weight < MAX_DURATION ? nullptr : wrong_figure;
}

static const char *check_timeline(const struct hl_part *part,
                                  const struct hl_timeline_record *timeline)
{
    if (timeline->counts_type != HL_RECORD_COUNT && timeline->counts_type != HL_RECORD_BLOCKED)
        return wrong_figure;
    return has(part, HL_RECORD_THREAD, timeline->thread) ? nullptr : wrong_reference;
}

static const char *check_region(struct hl_part *part, const struct hl_region_record *region)
{
    hl_id parent = hl_part_find(part, HL_RECORD_REGION, region->parent);

    if (!memchr(region->name, 0, ROOM(region)))
        return wrong_length;
    if (region->parent && parent == HL_NONE)
        return wrong_reference;
    unsigned depth = region->parent ? part->region_depths.at[parent] + 1 : 1;
    HL_PUSH(part->region_depths, depth);
    return depth > HL_MAX_NESTING ? "regions are nested impossibly deep" : nullptr;
}

static const char *check_total(const struct hl_part *part,
                               const struct hl_region_total_record *total)
{
    if (!has(part, HL_RECORD_THREAD, total->thread) || !has(part, HL_RECORD_REGION, total->region))
        return wrong_reference;
    return total->entered_at < MAX_DURATION && total->elapsed_ns < MAX_TOTAL ? nullptr
                                                                             : wrong_figure;
}

static const char *check_span(const struct hl_part *part, const struct hl_span_record *span)
{
    if ((span->entered_at | span->left_at) >= MAX_DURATION)
        return wrong_figure;
    return has(part, HL_RECORD_REGION_TOTAL, span->total) ? nullptr : wrong_reference;
}

static const char *check_position(const struct hl_part *part,
                                  const struct hl_position_record *position)
{
    size_t room = hl_tag_size(position->tag) - offsetof(struct hl_position_record, digests);

    if (position->digest_count > room / sizeof *position->digests)
        return wrong_length;
    if (!has(part, HL_RECORD_THREAD, position->thread) ||
        (position->frame && !has(part, HL_RECORD_FRAME, position->frame)))
        return wrong_reference;
    return position->state <= HL_FOUND_SILENT ? nullptr : wrong_figure;
}

static const char *check_symbols(const struct hl_symbols_record *symbols)
{
    return symbols->size <= ROOM(symbols) ? nullptr : wrong_length;
}

/* Returns the cause of its damage, or nullptr. */
static inline const char *check_record(struct hl_part *part, enum hl_record_type type, hl_ref ref)
{
    const void *record = hl_part_record(part, ref);

    switch (type) {
    case HL_RECORD_PENDING:
        return nullptr;
    case HL_RECORD_PROCESS:
        return check_process(record);
    case HL_RECORD_NOTE:
        return check_note(part, record);
    case HL_RECORD_MODULE:
        return check_module(part, record, ref);
    case HL_RECORD_THREAD:
        return check_thread(part, record);
    case HL_RECORD_FRAME:
        return check_frame(part, record);
    case HL_RECORD_COUNT:
    case HL_RECORD_BLOCKED:
        return check_count(part, record);
    case HL_RECORD_TIMELINE:
        return check_timeline(part, record);
    case HL_RECORD_REGION:
        return check_region(part, record);
    case HL_RECORD_REGION_TOTAL:
        return check_total(part, record);
    case HL_RECORD_SPAN:
        return check_span(part, record);
    case HL_RECORD_POSITION:
        return check_position(part, record);
    case HL_RECORD_SYMBOLS:
        return check_symbols(record);
    }
    return nullptr;
}

static inline const char *check_tag(hl_tag tag, size_t position)
{
    enum hl_record_type type = hl_tag_type(tag);

    if ((unsigned)type >= HL_RECORD_TYPE_COUNT)
        return "a record is of no known type";
    if (hl_tag_size(tag) < least_sizes[type])
        return tag ? wrong_length : "there are zeros in place of a record";
    if (position + hl_tag_size(tag) > HL_MAX_PART_SIZE)
        return "a process has more than the limit of 512 MB";
    return nullptr;
}

enum hl_check_result hl_part_check(struct hl_part *part, size_t available, const char **cause)
{
    EXTEND_WITH_ZEROS(part->ordinals, HL_FIRST_REF + available / HL_ALIGNMENT);
    while (part->size < available) {
        hl_ref ref = HL_FIRST_REF + part->size / HL_ALIGNMENT;
        hl_tag tag = *(const hl_tag *)hl_part_record(part, ref);
        enum hl_record_type type = hl_tag_type(tag);
        bool begins_part = type == HL_RECORD_PROCESS || type == HL_RECORD_SYMBOLS;

        if (begins_part && part->size)
            return HL_PART_WHOLE;
        *cause = check_tag(tag, part->size);
        if (!*cause && !begins_part && !hl_part_process(part))
            *cause = "a record belongs to no process";
        if (!*cause && hl_tag_size(tag) > available - part->size)
            break;
        if (*cause || (*cause = check_record(part, type, ref)))
            return HL_PART_DAMAGED;

        enum hl_record_type list = type == HL_RECORD_BLOCKED ? HL_RECORD_COUNT : type;
        part->ordinals.at[ref] = part->refs[list].count;
        HL_PUSH(part->refs[list], ref);
        part->size += hl_tag_size(tag);
    }
    return HL_PART_GOES_ON;
}

const struct hl_note_record *hl_part_note(const struct hl_part *part, enum hl_note_key key)
{
    for (size_t i = part->refs[HL_RECORD_NOTE].count; i-- > 0;) {
        const struct hl_note_record *note = hl_part_nth(part, HL_RECORD_NOTE, i);
        if (note->key == key)
            return note;
    }
    return nullptr;
}

void hl_part_reset(struct hl_part *part)
{
    for (size_t type = 0; type < HL_RECORD_TYPE_COUNT; type++)
        part->refs[type].count = 0;
    part->modules_by_number.count = part->frame_depths.count = part->region_depths.count = 0;
    part->size = 0;
}

void hl_part_free(struct hl_part *part)
{
    for (size_t type = 0; type < HL_RECORD_TYPE_COUNT; type++)
        free(part->refs[type].at);
    free(part->modules_by_number.at);
    free(part->ordinals.at);
    free(part->frame_depths.at);
    free(part->region_depths.at);
    *part = (struct hl_part){};
}

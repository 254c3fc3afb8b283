/* A file is a series of parts, each of which can be read without the others: a process with the
 * records that follow it, or one record of symbols. This checks a part and indexes its records. */
#ifndef HL_FORMAT_PART_H
#define HL_FORMAT_PART_H

#include "base/map.h"
#include "base/vector.h"
#include "format/profile.h"

enum {
    HL_RECORD_TYPE_COUNT = HL_RECORD_SYMBOLS + 1,
    HL_MAX_PART_SIZE = 512 << 20,
    HL_MAX_RANKS = 1 << 24,
    HL_MAX_NESTING = 4096, /* of frames, and of regions */
};

static constexpr uint64_t HL_MAX_HITS = UINT64_C(1) << 44; /* in one record */

/* A zeroed part is empty. Once checked, each record has its full size, each string its NUL, and
 * each reference but those of marks leads to a record of the right type. */
struct hl_part {
    const char *bytes;
    size_t size;
    uint64_t offset; /* in the file */
    /* The records of each type in order. Those of HL_RECORD_BLOCKED are under HL_RECORD_COUNT. */
    HL_VECTOR(hl_ref) refs[HL_RECORD_TYPE_COUNT];
    HL_VECTOR(hl_ref) modules_by_number; /* 0 for a number that is not in use */

    HL_VECTOR(uint32_t) ordinals; /* by reference; stale where no record starts */
    HL_VECTOR(uint16_t) frame_depths, region_depths;
};

enum hl_check_result { HL_PART_WHOLE, HL_PART_GOES_ON, HL_PART_DAMAGED };

/* Empties PART, but keeps its memory. */
void hl_part_reset(struct hl_part *part);
void hl_part_free(struct hl_part *part);

/* Adds records to PART for as long as they lie within the first AVAILABLE of its bytes. The part is
 * whole if another begins. If it is damaged, its size is the place and *CAUSE a phrase. */
enum hl_check_result hl_part_check(struct hl_part *part, size_t available, const char **cause);

/* In every part, references are what they would be if it came first in its file. */
enum { HL_FIRST_REF = sizeof(struct hl_header) / HL_ALIGNMENT };

static inline const void *hl_part_record(const struct hl_part *part, hl_ref ref)
{
    return part->bytes + (size_t)(ref - HL_FIRST_REF) * HL_ALIGNMENT;
}

static inline const void *hl_part_nth(const struct hl_part *part, enum hl_record_type type,
                                      hl_id ordinal)
{
    return hl_part_record(part, part->refs[type].at[ordinal]);
}

/* Where a checked reference comes in its list of refs. */
static inline hl_id hl_part_ordinal(const struct hl_part *part, hl_ref ref)
{
    return part->ordinals.at[ref];
}

/* The same for any number; HL_NONE unless it refers to a record in the list of TYPE. */
static inline hl_id hl_part_find(const struct hl_part *part, enum hl_record_type type, hl_ref ref)
{
    hl_id ordinal = ref < part->ordinals.count ? part->ordinals.at[ref] : HL_NONE;
    return ordinal < part->refs[type].count && part->refs[type].at[ordinal] == ref ? ordinal
                                                                                   : HL_NONE;
}

/* One of these two is nullptr. */
static inline const struct hl_process_record *hl_part_process(const struct hl_part *part)
{
    return part->refs[HL_RECORD_PROCESS].count ? hl_part_record(part, HL_FIRST_REF) : nullptr;
}

static inline const struct hl_symbols_record *hl_part_symbols(const struct hl_part *part)
{
    return part->refs[HL_RECORD_SYMBOLS].count ? hl_part_record(part, HL_FIRST_REF) : nullptr;
}

static inline bool hl_is_blocked(const struct hl_count_record *count)
{
    return hl_tag_type(count->tag) == HL_RECORD_BLOCKED;
}

/* The latest note with KEY, or nullptr. */
const struct hl_note_record *hl_part_note(const struct hl_part *part, enum hl_note_key key);

#endif

/* Sequences are found by the bytes that end one and give the next its address. */
#include "symbols/sequences.h"

#include <dwarf.h>
#include <string.h>

static const uint8_t set_address[] = {0, 9, DW_LNE_set_address};
static const uint8_t end_sequence[] = {0, 1, DW_LNE_end_sequence};

/* Between those two, a sequence may choose its file, column and flags. */
enum { LONGEST_PRELUDE = 12 };

struct sequence {
    uint64_t address;
    uint8_t *start, *end;
    bool is_needed;
};

typedef HL_VECTOR(struct sequence) sequence_list;

/* The start of the sequence whose address is set at MARK, not before LOWEST; or nullptr. */
static uint8_t *start_before(uint8_t *mark, const uint8_t *lowest)
{
    for (uint8_t *at = mark; at >= lowest + sizeof end_sequence && mark - at <= LONGEST_PRELUDE;
         at--)
        if (memcmp(at - sizeof end_sequence, end_sequence, sizeof end_sequence) == 0)
            return at;
    return nullptr;
}

/* Fails unless each address that is set starts a sequence. */
static bool split(uint8_t *program, uint8_t *end, sequence_list *sequences)
{
    const size_t mark_size = sizeof set_address + sizeof(uint64_t);

    for (uint8_t *at = program, *mark;
         (mark = memmem(at, end - at, set_address, sizeof set_address)); at = mark + mark_size) {
        struct sequence sequence = {.start = sequences->count ? start_before(mark, at) : program,
                                    .end = end};
        if (!sequence.start || (size_t)(end - mark) < mark_size)
            return false;
        memcpy(&sequence.address, mark + sizeof set_address, sizeof sequence.address);
        if (sequences->count)
            sequences->at[sequences->count - 1].end = sequence.start;
        HL_PUSH(*sequences, sequence);
    }
    return true;
}

static int by_position(const void *left, const void *right)
{
    return HL_COMPARE(((const struct sequence *)left)->start,
                      ((const struct sequence *)right)->start);
}

/* Moves the sequences that hold ENTRIES to PROGRAM's start, and returns their new end. */
static uint8_t *keep_needed(uint8_t *program, sequence_list sequences, struct hl_entries entries)
{
    HL_SORT(sequences, hl_by_address);
    HL_EACH(entry, entries) {
        size_t next = HL_FIRST_FROM((*entry)->location.address + 1, sequences);
        for (size_t i = next;
             i > 0 && sequences.at[i - 1].address == sequences.at[next - 1].address; i--)
            sequences.at[i - 1].is_needed = !hl_is_dropped(sequences.at[i - 1].address);
    }
    HL_SORT(sequences, by_position);
    HL_EACH(sequence, sequences)
        if (sequence->is_needed) {
            if (program != sequence->start)
                memmove(program, sequence->start, sequence->end - sequence->start);
            program += sequence->end - sequence->start;
        }
    return program;
}

void hl_drop_other_sequences(struct hl_dwarf *dwarf, struct hl_unit *unit)
{
    struct hl_text section = hl_dwarf_section(dwarf, ".debug_line");
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    uint32_t size, header_size;
    uint16_t version;

    if (dwarf_formudata(dwarf_attr(&unit->root, DW_AT_stmt_list, &attribute), &offset) != 0 ||
        offset > section.size || section.size - offset < 12)
        return;
    /* The table's size, its version, from DWARF 5 two more bytes, and the size of its header. */
    uint8_t *table = (uint8_t *)section.bytes + offset;
    memcpy(&size, table, sizeof size);
    memcpy(&version, table + 4, sizeof version);
    size_t fixed_size = version >= 5 ? 12 : 10;
    memcpy(&header_size, table + fixed_size - sizeof header_size, sizeof header_size);
    if (size >= DWARF3_LENGTH_MIN_ESCAPE_CODE || size > section.size - offset - 4 ||
        fixed_size + header_size > size)
        return;

    uint8_t *program = table + fixed_size + header_size;
    sequence_list sequences = {};
    if (split(program, table + 4 + size, &sequences) && sequences.count > 1) {
        size = keep_needed(program, sequences, unit->entries) - (table + 4);
        memcpy(table, &size, sizeof size);
    }
    free(sequences.at);
}

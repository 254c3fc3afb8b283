#include "runtime/unwind/eh_frame.h"

#include <string.h>

enum {
    DW_EH_PE_absptr = 0x00,
    DW_EH_PE_uleb128 = 0x01,
    DW_EH_PE_udata2 = 0x02,
    DW_EH_PE_udata4 = 0x03,
    DW_EH_PE_udata8 = 0x04,
    DW_EH_PE_sleb128 = 0x09,
    DW_EH_PE_sdata2 = 0x0a,
    DW_EH_PE_sdata4 = 0x0b,
    DW_EH_PE_sdata8 = 0x0c,
    DW_EH_PE_pcrel = 0x10,
    DW_EH_PE_datarel = 0x30,
    FORMAT_BITS = 0x0f,
};

/* The longest entries that compilers write have some tens of kilobytes. */
enum { MAX_ENTRY_SIZE = 1 << 20, MAX_AUGMENTATION = 8, MAX_HEADER_SIZE = 32 };

struct table_row {
    int32_t function, entry;
};

enum { ROWS_PER_WINDOW = HL_WINDOW_SIZE / sizeof(struct table_row) };

static uint64_t take_formatted(struct hl_cursor *cursor, uint8_t encoding)
{
    switch (encoding & FORMAT_BITS) {
    case DW_EH_PE_uleb128:
        return hl_take_uleb(cursor);
    case DW_EH_PE_sleb128:
        return hl_take_sleb(cursor);
    case DW_EH_PE_udata2:
        return hl_take_unsigned(cursor, 2);
    case DW_EH_PE_sdata2:
        return hl_take_signed(cursor, 2);
    case DW_EH_PE_udata4:
        return hl_take_unsigned(cursor, 4);
    case DW_EH_PE_sdata4:
        return hl_take_signed(cursor, 4);
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return hl_take_unsigned(cursor, 8);
    default:
        cursor->failed = true;
        return 0;
    }
}

uintptr_t hl_take_pointer(struct hl_cursor *cursor, uint8_t encoding)
{
    unsigned relation = encoding & ~FORMAT_BITS;
    uintptr_t base = relation == DW_EH_PE_pcrel ? cursor->next : 0;

    cursor->failed |= relation != DW_EH_PE_pcrel && relation != DW_EH_PE_absptr;
    return base + take_formatted(cursor, encoding);
}

struct hl_fde_index hl_fde_index_at(uintptr_t header)
{
    struct hl_window window;
    struct hl_cursor cursor = {.window = &window, .next = header, .end = header + MAX_HEADER_SIZE};

    hl_window_open(&window, HL_MAY_VANISH);
    uint8_t version = hl_take_unsigned(&cursor, 1);
    uint8_t section_encoding = hl_take_unsigned(&cursor, 1);
    uint8_t count_encoding = hl_take_unsigned(&cursor, 1);
    uint8_t table_encoding = hl_take_unsigned(&cursor, 1);
    take_formatted(&cursor, section_encoding);
    uint32_t count = hl_take_pointer(&cursor, count_encoding);

    if (cursor.failed || version != 1 || table_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
        return (struct hl_fde_index){0};
    return (struct hl_fde_index){header, cursor.next - header, count};
}

/* The rows that may hold the last function at or before an address, and the addresses they span. */
struct search {
    uint32_t low, high;
    int64_t low_address, high_address;
};

static uint32_t guess_row(const struct search *search, int64_t address)
{
    if (address <= search->low_address || address >= search->high_address)
        return address <= search->low_address ? search->low : search->high - 1;
    uint64_t share = ((uint64_t)(address - search->low_address) << 16) /
                     (uint64_t)(search->high_address - search->low_address);
    return search->low + (uint32_t)(share * (search->high - search->low) >> 16);
}

static struct table_row row_in(const uint8_t *rows, uint32_t number)
{
    struct table_row row;

    memcpy(&row, rows + number * sizeof row, sizeof row);
    return row;
}

/* Each probe costs a system call and may map 64 KB of the file, so it reads many rows, around the
 * one that ADDRESS would have if all functions were equally long. Every third probe bisects
 * instead. */
static uintptr_t search_table(const struct hl_fde_index *index, struct search search,
                              int64_t address, struct hl_window *window)
{
    uintptr_t table = index->header + index->table_offset, found = 0;

    for (unsigned probe = 1; search.low < search.high; probe++) {
        uint32_t left = search.high - search.low;
        uint32_t count = left < ROWS_PER_WINDOW ? left : ROWS_PER_WINDOW;
        uint32_t middle = probe % 3 ? guess_row(&search, address) : search.low + left / 2;
        uint32_t first = middle - search.low > count / 2 ? middle - count / 2 : search.low;
        first = first < search.high - count ? first : search.high - count;

        const uint8_t *rows = hl_window_at(window, table + first * sizeof(struct table_row),
                                           count * sizeof(struct table_row));
        if (!rows)
            return 0;
        uint32_t before = 0;
        while (before < count && row_in(rows, before).function <= address)
            before++;
        if (before == 0) {
            search.high = first;
            search.high_address = row_in(rows, 0).function;
            continue;
        }
        found = index->header + row_in(rows, before - 1).entry;
        if (before < count)
            break;
        search.low = first + count;
        search.low_address = row_in(rows, count - 1).function;
    }
    return found;
}

static struct hl_cursor open_entry(struct hl_window *window, uintptr_t address)
{
    struct hl_cursor cursor = {.window = window, .next = address, .end = address + MAX_ENTRY_SIZE};
    uint64_t size = hl_take_unsigned(&cursor, 4);

    return hl_take_block(&cursor, size == UINT32_MAX ? hl_take_unsigned(&cursor, 8) : size);
}

/* LETTERS say what DATA holds. */
static bool read_augmentation(const char *letters, struct hl_cursor data, struct hl_fde *fde)
{
    for (; *letters; letters++) {
        if (*letters == 'R')
            fde->pointer_encoding = hl_take_unsigned(&data, 1);
        else if (*letters == 'P')
            take_formatted(&data, hl_take_unsigned(&data, 1));
        else if (*letters == 'L')
            hl_take_unsigned(&data, 1);
        else if (*letters == 'S')
            fde->is_signal_frame = true;
        else if (*letters != 'B' && *letters != 'G') /* aarch64's second key, and tagged stacks */
            return false;
    }
    return !data.failed;
}

static bool read_common_entry(struct hl_cursor cursor, struct hl_fde *fde, bool *is_augmented)
{
    char letters[MAX_AUGMENTATION + 1] = "";
    uint64_t id = hl_take_unsigned(&cursor, 4);
    uint64_t version = hl_take_unsigned(&cursor, 1);

    if (id != 0 || (version != 1 && version != 3 && version != 4))
        return false;
    for (int i = 0; (letters[i] = (char)hl_take_unsigned(&cursor, 1)); i++)
        if (i == MAX_AUGMENTATION)
            return false;
    if (version == 4)
        hl_take_block(&cursor, 2); /* the sizes of addresses and segments */
    fde->code_alignment = hl_take_uleb(&cursor);
    fde->data_alignment = hl_take_sleb(&cursor);
    fde->return_column = version == 1 ? hl_take_unsigned(&cursor, 1) : hl_take_uleb(&cursor);

    *is_augmented = letters[0] != '\0';
    if (*is_augmented &&
        (letters[0] != 'z' ||
         !read_augmentation(letters + 1, hl_take_block(&cursor, hl_take_uleb(&cursor)), fde)))
        return false;
    fde->common_instructions = cursor;
    return !cursor.failed;
}

static bool read_entry(uintptr_t address, struct hl_fde_windows *windows, struct hl_fde *fde)
{
    struct hl_cursor cursor = open_entry(&windows->own, address);
    uintptr_t common = cursor.next;
    bool is_augmented;

    common -= hl_take_unsigned(&cursor, 4);
    *fde = (struct hl_fde){.pointer_encoding = DW_EH_PE_absptr};
    if (!read_common_entry(open_entry(&windows->common, common), fde, &is_augmented))
        return false;
    fde->start = hl_take_pointer(&cursor, fde->pointer_encoding);
    fde->end = fde->start + take_formatted(&cursor, fde->pointer_encoding);
    if (is_augmented)
        hl_take_block(&cursor, hl_take_uleb(&cursor));
    fde->instructions = cursor;
    return !cursor.failed;
}

bool hl_fde_find(const struct hl_fde_index *index, uintptr_t code_start, uintptr_t code_end,
                 uintptr_t pc, struct hl_fde_windows *windows, struct hl_fde *fde)
{
    struct search everything = {0, index->count, (int64_t)(code_start - index->header),
                                (int64_t)(code_end - index->header)};

    uintptr_t entry = search_table(index, everything, (int64_t)(pc - index->header), &windows->own);
    return entry && read_entry(entry, windows, fde) && fde->start <= pc && pc < fde->end;
}

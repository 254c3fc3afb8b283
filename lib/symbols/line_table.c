#include "symbols/line_table.h"

static uint64_t address_of(Dwarf_Lines *lines, size_t index)
{
    Dwarf_Addr address = 0;

    dwarf_lineaddr(dwarf_onesrcline(lines, index), &address);
    return address;
}

static size_t first_line_above(Dwarf_Lines *lines, size_t count, uint64_t address)
{
    size_t low = 0, high = count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        if (address_of(lines, middle) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool ends_sequence(Dwarf_Lines *lines, size_t index)
{
    bool ends = false;

    dwarf_lineendsequence(dwarf_onesrcline(lines, index), &ends);
    return ends;
}

/* A linker moves the code that it drops to address 0, but leaves its lines. If it is long enough,
 * they get among those of the unit's real code. Its end is one that no real range has. */
static uint64_t end_of_dropped_lines(struct hl_unit *unit, Dwarf_Lines *lines, size_t count)
{
    struct hl_map real_ends = {};
    Dwarf_Addr base, start, end, lowest = UINT64_MAX, dropped_end = 0;

    if (!count || !hl_is_dropped(address_of(lines, 0)))
        return 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit->root, at, &base, &start, &end)) > 0;)
        if (!hl_is_dropped(start)) {
            lowest = HL_MIN(lowest, start);
            *hl_map_slot(&real_ends, end, 0) = 0;
        }
    size_t first = first_line_above(lines, count, lowest - 1);
    bool overlaps = !ends_sequence(lines, first - 1);
    for (size_t i = first; overlaps && i < count; i++)
        if (ends_sequence(lines, i) && hl_map_get(&real_ends, address_of(lines, i), 0) == HL_NONE)
            dropped_end = address_of(lines, i);
    hl_map_free(&real_ends);
    return dropped_end;
}

struct hl_line_table hl_line_table_of(struct hl_dwarf *dwarf, struct hl_unit *unit)
{
    struct hl_line_table table = {.dwarf = dwarf, .folder = unit->folder};

    if (dwarf_getsrclines(&unit->root, &table.lines, &table.count) != 0)
        table.count = 0;
    table.trusted_from = end_of_dropped_lines(unit, table.lines, table.count);
    return table;
}

static struct hl_row row_of(const struct hl_line_table *table, size_t index)
{
    Dwarf_Line *line = dwarf_onesrcline(table->lines, index);
    struct hl_row row = {.address = address_of(table->lines, index)};
    int number = 0;

    if (row.address >= table->trusted_from && !ends_sequence(table->lines, index) &&
        dwarf_lineno(line, &number) == 0 && number > 0) {
        row.file =
            hl_dwarf_path(table->dwarf, table->folder, dwarf_linesrc(line, nullptr, nullptr));
        row.line = row.file ? number : 0;
    }
    return row;
}

struct hl_row hl_line_table_row(const struct hl_line_table *table, uint64_t address)
{
    size_t next = first_line_above(table->lines, table->count, address);
    return next ? row_of(table, next - 1) : (struct hl_row){};
}

static void add_rows(const struct hl_line_table *table, struct hl_body *body)
{
    HL_VECTOR(struct hl_row) rows = {};
    size_t first = first_line_above(table->lines, table->count, body->start);
    size_t stop = first_line_above(table->lines, table->count, body->start + body->size - 1);

    for (size_t i = first - (first > 0); i < stop; i++) {
        struct hl_row row = row_of(table, i);
        row.address = HL_MAX(row.address, body->start);
        /* Of the rows for one address, the last holds. */
        rows.count -= rows.count && rows.at[rows.count - 1].address == row.address;
        const struct hl_row *before = rows.count ? &rows.at[rows.count - 1] : nullptr;
        if (!before || before->file != row.file || before->line != row.line)
            HL_PUSH(rows, row);
    }
    body->rows = hl_store_copy(table->dwarf->symbols, rows.at, rows.count * sizeof *rows.at);
    body->row_count = rows.count;
    free(rows.at);
}

void hl_add_rows(struct hl_dwarf *dwarf, struct hl_units units, struct hl_bodies *changed)
{
    HL_EACH(unit, units) {
        struct hl_line_table table = hl_line_table_of(dwarf, unit);
        HL_EACH(entry, unit->entries) {
            struct hl_body *body =
                hl_store_find_body(dwarf->symbols, (*entry)->location.function_start);
            if (!body || body->row_count || !table.count)
                continue;
            add_rows(&table, body);
            if (changed && body->row_count)
                HL_PUSH(*changed, body);
        }
    }
}

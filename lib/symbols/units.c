#include "symbols/units.h"

#include "base/clock.h"
#include "symbols/paths.h"
#include "symbols/unpack.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <libiberty/libiberty.h>
#include <string.h>

/* The file is opened again by its name, so a rebuild may have got in between. */
static Dwarf *open_dwarf(const struct hl_elf *original, struct hl_elf *file)
{
    char *path = hl_unpacked_path(original);

    *file = hl_elf_open(path);
    bool is_replaced =
        strcmp(path, original->path) == 0 &&
        hl_timespec_ns(file->status.st_mtim) != hl_timespec_ns(original->status.st_mtim);
    free(path);
    return file->elf && !is_replaced ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL) : NULL;
}

static void open_shared_file(struct hl_dwarf *dwarf, const char *own_path)
{
    const char *name;
    const void *build_id;
    ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwarf->dwarf, &name, &build_id);

    if (size <= 0)
        return;
    char *real_path = lrealpath(own_path);
    char *path = xasprintf("%.*s%s", name[0] == '/' ? 0 : (int)(lbasename(real_path) - real_path),
                           real_path, name);
    struct hl_elf file =
        hl_elf_by_build_id(build_id, size, path, &dwarf->symbols->resolver->options);
    dwarf->shared = file.elf ? open_dwarf(&file, &dwarf->shared_file) : NULL;
    if (dwarf->shared)
        dwarf_setalt(dwarf->dwarf, dwarf->shared);
    dwarf->incomplete = !dwarf->shared;
    hl_elf_close(&file);
    free(path);
    free(real_path);
}

struct hl_dwarf *hl_dwarf_of(struct hl_symbols *symbols)
{
    struct hl_dwarf *dwarf = symbols->binary->dwarf;

    if (!dwarf) {
        const struct hl_elf *file = hl_binary_dwarf_file(symbols->binary);
        dwarf = symbols->binary->dwarf = XCNEW(struct hl_dwarf);
        dwarf->symbols = symbols;
        dwarf->dwarf = open_dwarf(file, &dwarf->file);
        if (dwarf->dwarf)
            open_shared_file(dwarf, file->path);
    }
    return dwarf->dwarf ? dwarf : NULL;
}

void hl_dwarf_close(struct hl_dwarf *dwarf)
{
    dwarf_end(dwarf->dwarf);
    dwarf_end(dwarf->shared);
    hl_elf_close(&dwarf->file);
    hl_elf_close(&dwarf->shared_file);
    hl_map_free(&dwarf->path_ids);
    free(dwarf);
}

static size_t first_entry_from(struct hl_entries entries, uint64_t address)
{
    size_t low = 0, high = entries.count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        if (entries.at[middle]->location.address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Linkers mark dropped code with the addresses 0 and 1, where an ELF header lies. */
static bool is_dropped(uint64_t start)
{
    return start <= 1;
}

bool hl_next_covered(Dwarf_Die *die, struct hl_entries entries, struct hl_covered *covered)
{
    Dwarf_Addr start, end;

    while ((covered->position =
                dwarf_ranges(die, covered->position, &covered->base, &start, &end)) > 0) {
        covered->first = covered->stop = first_entry_from(entries, start);
        while (covered->stop < entries.count && entries.at[covered->stop]->location.address < end)
            covered->stop++;
        if (covered->stop > covered->first && !is_dropped(start))
            return true;
    }
    return false;
}

const char *hl_dwarf_folder(Dwarf_Die *root)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(root, DW_AT_comp_dir, &attribute));
}

static void describe_unit(struct hl_dwarf *dwarf, struct hl_unit *unit)
{
    Dwarf_Off next = 0;

    unit->offset = dwarf_dieoffset(&unit->root) - dwarf_cuoffset(&unit->root);
    dwarf_nextcu(dwarf->dwarf, unit->offset, &next, NULL, NULL, NULL, NULL);
    unit->size = next > unit->offset ? next - unit->offset : 0;
    unit->folder = hl_dwarf_folder(&unit->root);
    hl_sort_entries(&unit->entries);
}

/* Each unit's own ranges are read, as clang writes no index of them. */
struct hl_units hl_dwarf_units(struct hl_dwarf *dwarf, struct hl_entries entries)
{
    struct hl_units units = {0};
    struct hl_unit unit = {0};
    bool *placed = XCNEWVEC(bool, entries.count);
    size_t left = entries.count;

    for (Dwarf_CU *at = NULL;
         left && dwarf_get_units(dwarf->dwarf, at, &at, NULL, NULL, &unit.root, NULL) == 0;) {
        for (struct hl_covered covered = {0}; hl_next_covered(&unit.root, entries, &covered);)
            for (size_t i = covered.first; i < covered.stop; placed[i++] = true)
                if (!placed[i])
                    HL_PUSH(unit.entries, entries.at[i]);
        if (unit.entries.count) {
            left -= unit.entries.count;
            describe_unit(dwarf, &unit);
            HL_PUSH(units, unit);
            unit = (struct hl_unit){0};
        }
    }
    free(placed);
    return units;
}

void hl_units_free(struct hl_units units)
{
    HL_EACH(unit, units)
        free(unit->entries.at);
    free(units.at);
}

bool hl_unit_stands_alone(struct hl_unit *unit)
{
    Dwarf_Abbrev *abbreviation;
    size_t size;
    unsigned name, form;

    for (Dwarf_Off at = 0; (abbreviation = dwarf_getabbrev(&unit->root, at, &size)) &&
                           abbreviation != DWARF_END_ABBREV;
         at += size)
        for (size_t i = 0; dwarf_getabbrevattr(abbreviation, i, &name, &form, NULL) == 0; i++)
            if (form == DW_FORM_ref_addr)
                return false;
    return true;
}

const char *hl_dwarf_path(struct hl_dwarf *dwarf, const char *folder, const char *name)
{
    struct hl_strings *strings = &dwarf->symbols->strings;

    if (!name || strcmp(name, "???") == 0)
        return NULL;
    hl_id *id = hl_map_slot(&dwarf->path_ids, (uintptr_t)name, (uintptr_t)folder);
    if (*id == HL_NONE) {
        /* The unit's folder is already in front of the names of the files that lie right in it. */
        bool is_joined = folder && hl_starts_with(name, folder) && name[strlen(folder)] == '/';
        const char *path = hl_join_path(strings, is_joined ? NULL : folder, name);
        *id = hl_intern_id(strings, path, strlen(path));
    }
    return strings->texts.at[*id];
}

static struct hl_row row_of(struct hl_dwarf *dwarf, const struct hl_unit *unit, Dwarf_Line *line)
{
    struct hl_row row = {0};
    bool ends = false;
    int number = 0;

    dwarf_lineaddr(line, &row.address);
    if (dwarf_lineendsequence(line, &ends) == 0 && !ends && dwarf_lineno(line, &number) == 0 &&
        number > 0) {
        row.file = hl_dwarf_path(dwarf, unit->folder, dwarf_linesrc(line, NULL, NULL));
        row.line = row.file ? number : 0;
    }
    return row;
}

struct hl_row hl_dwarf_row(struct hl_dwarf *dwarf, struct hl_unit *unit, uint64_t address)
{
    return row_of(dwarf, unit, dwarf_getsrc_die(&unit->root, address));
}

static size_t first_line_above(Dwarf_Lines *lines, size_t count, uint64_t address)
{
    size_t low = 0, high = count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        Dwarf_Addr found = 0;
        dwarf_lineaddr(dwarf_onesrcline(lines, middle), &found);
        if (found <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool hl_dwarf_add_rows(struct hl_dwarf *dwarf, struct hl_unit *unit, struct hl_body *body)
{
    HL_VECTOR(struct hl_row) rows = {0};
    Dwarf_Lines *lines;
    size_t count;

    if (dwarf_getsrclines(&unit->root, &lines, &count) != 0)
        return false;
    size_t first = first_line_above(lines, count, body->start);
    size_t stop = first_line_above(lines, count, body->start + body->size - 1);
    for (size_t i = first - (first > 0); i < stop; i++) {
        struct hl_row row = row_of(dwarf, unit, dwarf_onesrcline(lines, i));
        row.address = HL_MAX(row.address, body->start);
        /* Of the rows for one address, the last holds. */
        rows.count -= rows.count && rows.at[rows.count - 1].address == row.address;
        const struct hl_row *before = rows.count ? &rows.at[rows.count - 1] : NULL;
        if (!before || before->file != row.file || before->line != row.line)
            HL_PUSH(rows, row);
    }
    body->rows = hl_store_copy(dwarf->symbols, rows.at, rows.count * sizeof *rows.at);
    body->row_count = rows.count;
    free(rows.at);
    return body->row_count;
}

#include "symbols/units.h"

#include "base/clock.h"
#include "base/text.h"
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
    return file->elf && !is_replaced ? dwarf_begin_elf(file->elf, DWARF_C_READ, nullptr) : nullptr;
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
    dwarf->shared = file.elf ? open_dwarf(&file, &dwarf->shared_file) : nullptr;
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
    return dwarf->dwarf ? dwarf : nullptr;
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

bool hl_next_covered(Dwarf_Die *die, struct hl_entries entries, struct hl_covered *covered)
{
    Dwarf_Addr start, end;

    while ((covered->position =
                dwarf_ranges(die, covered->position, &covered->base, &start, &end)) > 0) {
        covered->first = covered->stop = first_entry_from(entries, start);
        while (covered->stop < entries.count && entries.at[covered->stop]->location.address < end)
            covered->stop++;
        if (covered->stop > covered->first && !hl_is_dropped(start))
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
    dwarf_nextcu(dwarf->dwarf, unit->offset, &next, nullptr, nullptr, nullptr, nullptr);
    unit->size = next > unit->offset ? next - unit->offset : 0;
    unit->folder = hl_dwarf_folder(&unit->root);
    hl_sort_entries(&unit->entries);
}

/* The units that .debug_aranges lists, by offset: 1 for those that hold some of ENTRIES, else 0. */
static struct hl_map read_index(struct hl_dwarf *dwarf, struct hl_entries entries)
{
    struct hl_map index = {};
    Dwarf_Aranges *ranges;
    size_t count = 0;

    dwarf_getaranges(dwarf->dwarf, &ranges, &count);
    for (size_t i = 0; i < count; i++) {
        Dwarf_Addr start, size;
        Dwarf_Off offset;
        dwarf_getarangeinfo(dwarf_onearange(ranges, i), &start, &size, &offset);
        size_t first = first_entry_from(entries, start);
        hl_id *holds = hl_map_slot(&index, offset, 0);
        *holds = *holds == 1 ||
                 (first < entries.count && entries.at[first]->location.address - start < size);
    }
    return index;
}

/* The index only rules units out, as clang does not list its own there. */
struct hl_units hl_dwarf_units(struct hl_dwarf *dwarf, struct hl_entries entries)
{
    struct hl_map index = read_index(dwarf, entries);
    struct hl_units units = {};
    struct hl_unit unit = {};
    bool *placed = XCNEWVEC(bool, entries.count);
    size_t left = entries.count;

    for (Dwarf_CU *at = nullptr; left && dwarf_get_units(dwarf->dwarf, at, &at, nullptr, nullptr,
                                                         &unit.root, nullptr) == 0;) {
        if (hl_map_get(&index, dwarf_dieoffset(&unit.root), 0) == 0)
            continue;
        for (struct hl_covered covered = {}; hl_next_covered(&unit.root, entries, &covered);)
            for (size_t i = covered.first; i < covered.stop; placed[i++] = true)
                if (!placed[i])
                    HL_PUSH(unit.entries, entries.at[i]);
        if (unit.entries.count) {
            left -= unit.entries.count;
            describe_unit(dwarf, &unit);
            HL_PUSH(units, unit);
            unit = (struct hl_unit){};
        }
    }
    hl_map_free(&index);
    free(placed);
    return units;
}

void hl_units_free(struct hl_units units)
{
    HL_EACH(unit, units)
        free(unit->entries.at);
    free(units.at);
}

void hl_dwarf_forget(struct hl_dwarf *dwarf, struct hl_units kept)
{
    Dwarf *old = dwarf->dwarf, *new = dwarf_begin_elf(dwarf->file.elf, DWARF_C_READ, nullptr);

    if (!new)
        return;
    if (dwarf->shared)
        dwarf_setalt(new, dwarf->shared);
    HL_EACH(unit, kept)
        dwarf_offdie(new, dwarf_dieoffset(&unit->root), &unit->root);
    dwarf->dwarf = new;
    dwarf_end(old);
    hl_map_free(&dwarf->path_ids);
}

struct hl_text hl_dwarf_section(const struct hl_dwarf *dwarf, const char *name)
{
    return hl_section_content(hl_section_named(dwarf->file.elf, name));
}

const char *hl_dwarf_path(struct hl_dwarf *dwarf, const char *folder, const char *name)
{
    struct hl_strings *strings = &dwarf->symbols->strings;

    if (!name || strcmp(name, "???") == 0)
        return nullptr;
    hl_id *id = hl_map_slot(&dwarf->path_ids, (uintptr_t)name, (uintptr_t)folder);
    if (*id == HL_NONE) {
        /* The unit's folder is already in front of the names of the files that lie right in it. */
        bool is_joined = folder && hl_starts_with(name, folder) && name[strlen(folder)] == '/';
        const char *path = hl_join_path(strings, is_joined ? nullptr : folder, name);
        *id = hl_intern_id(strings, path, strlen(path));
    }
    return strings->texts.at[*id];
}

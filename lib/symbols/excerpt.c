#include "symbols/excerpt.h"

#include <dwarf.h>
#include <string.h>

static void append(hl_section_copy *copy, const uint8_t *start, const uint8_t *end)
{
    HL_RESERVE(*copy, copy->count + (end - start));
    memcpy(copy->at + copy->count, start, end - start);
    copy->count += end - start;
}

static size_t leb128_size(unsigned number)
{
    return number < 0x80 ? 1 : 1 + leb128_size(number >> 7);
}

/* The entries that a function refers to for its name are not in the excerpt. Such a link is renamed
 * to an attribute that libbfd passes over. BYTES is a copy of ABBREVIATION. */
static void cut_links(Dwarf_Abbrev *abbreviation, uint8_t *bytes, size_t size)
{
    size_t header = leb128_size(dwarf_getabbrevcode(abbreviation)) +
                    leb128_size(dwarf_getabbrevtag(abbreviation)) + 1;
    Dwarf_Off first = 0, offset;
    unsigned name, form;

    for (size_t i = 0; dwarf_getabbrevattr(abbreviation, i, &name, &form, &offset) == 0; i++) {
        first = i ? first : offset;
        size_t at = header + offset - first;
        if ((name == DW_AT_abstract_origin || name == DW_AT_specification) && at < size)
            bytes[at] = DW_AT_sibling;
    }
}

static void add_abbreviations(struct hl_excerpt *excerpt, struct hl_text section, Dwarf_Die *root,
                              Dwarf_Off start)
{
    hl_section_copy *copy = &excerpt->abbreviations;
    Dwarf_Abbrev *abbreviation;
    size_t size;

    for (Dwarf_Off at = start; (abbreviation = dwarf_getabbrev(root, at - start, &size)) &&
                               abbreviation != DWARF_END_ABBREV && at + size <= section.size;
         at += size) {
        append(copy, section.bytes + at, section.bytes + at + size);
        cut_links(abbreviation, copy->at + copy->count - size, size);
    }
    HL_PUSH(*copy, 0);
}

void hl_excerpt_add(struct hl_excerpt *excerpt, struct hl_dwarf *dwarf, struct hl_unit *unit,
                    hl_dies functions)
{
    const uint8_t *start = (const uint8_t *)unit->root.addr - dwarf_cuoffset(&unit->root);
    const uint8_t *end = start + unit->size;
    uint64_t position = excerpt->info.count, table = excerpt->abbreviations.count;
    Dwarf_Die root, next;
    Dwarf_Half version;
    Dwarf_Off old_table;
    uint8_t offset_size;

    if (!unit->size || !dwarf_cu_die(unit->root.cu, &root, &version, &old_table, nullptr,
                                     &offset_size, nullptr, nullptr))
        return;
    add_abbreviations(excerpt, hl_dwarf_section(dwarf, ".debug_abbrev"), &root, old_table);
    append(&excerpt->info, start, dwarf_child(&root, &next) == 0 ? next.addr : end);
    HL_EACH(function, functions)
        if (function->cu == root.cu && dwarf_siblingof(function, &next) >= 0)
            append(&excerpt->info, function->addr, next.addr ? next.addr : end);
    HL_PUSH(excerpt->info, 0);

    /* The header has the unit's length, its version, from DWARF 5 two more bytes, and its table. */
    uint8_t *length_field = excerpt->info.at + position + (offset_size == 8 ? 4 : 0);
    uint64_t length = excerpt->info.at + excerpt->info.count - (length_field + offset_size);
    memcpy(length_field, &length, offset_size);
    memcpy(length_field + offset_size + (version >= 5 ? 4 : 2), &table, offset_size);
}

void hl_excerpt_free(struct hl_excerpt *excerpt)
{
    free(excerpt->info.at);
    free(excerpt->abbreviations.at);
    *excerpt = (struct hl_excerpt){};
}

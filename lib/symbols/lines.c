#include "symbols/lines.h"

#include "symbols/paths.h"
#include "symbols/scopes.h"

#define PACKAGE "hotline" /* bfd.h insists on one */
#include <bfd.h>
#include <libiberty/libiberty.h>
#include <string.h>

/* The lines of one address, innermost first, with the files as libbfd spells them. */
struct chain {
    size_t depth;
    struct hl_source_frame frames[HL_MAX_INLINE_DEPTH];
};

static void ignore_complaint(const char *format, va_list arguments)
{
    (void)format;
    (void)arguments;
}

static void replace_content(asection *section, void *bytes, size_t size)
{
    if (section && section->compress_status == COMPRESS_SECTION_NONE) {
        section->contents = bytes;
        section->size = size;
        section->flags |= SEC_IN_MEMORY;
    }
}

/* libbfd copies whole sections and reads units in order, so it is shown only those that matter;
 * unless they refer to others, as after LTO or dwz. */
static void show_only(bfd *file, struct hl_dwarf *dwarf, struct hl_units units)
{
    struct hl_text all = hl_section_content(hl_section_named(dwarf->file.elf, ".debug_info"));
    size_t size = 0;

    HL_EACH(unit, units) {
        if (unit->offset + unit->size > all.size || !hl_unit_stands_alone(unit))
            return;
        size += unit->size;
    }
    char *excerpt = xmalloc(size), *end = excerpt;
    HL_EACH(unit, units)
        end = mempcpy(end, all.bytes + unit->offset, unit->size);
    replace_content(bfd_get_section_by_name(file, ".debug_info"), excerpt, size);
}

static bfd *open_file(const char *path)
{
    static char no_names[1];

    bfd_init();
    bfd_set_error_handler(ignore_complaint);
    bfd *file = bfd_openr(path, NULL);
    if (!file)
        return NULL;
    file->flags |= BFD_DECOMPRESS;
    if (!bfd_check_format(file, bfd_object)) {
        bfd_close(file);
        return NULL;
    }
    /* Names are half of a C++ program's DWARF, and scopes.c reads the few that are needed. */
    replace_content(bfd_get_section_by_name(file, ".debug_str"), no_names, sizeof no_names);
    return file;
}

static void ask_libbfd(bfd *file, uint64_t address, struct chain *chain)
{
    asection *section = file ? file->sections : NULL;
    const char *source, *function;
    unsigned line;

    while (section && !(section->flags & SEC_CODE && address - section->vma < section->size))
        section = section->next;
    chain->depth = 0;
    for (bool found = section && bfd_find_nearest_line(file, section, NULL, address - section->vma,
                                                       &source, &function, &line);
         found && chain->depth < HL_MAX_INLINE_DEPTH;
         found = bfd_find_inliner_info(file, &source, &function, &line))
        chain->frames[chain->depth++] = (struct hl_source_frame){.file = source, .line = line};
}

/* Puts libbfd's lines into FRAMES, which hold what libdw says, and mends its two faults.
 *
 * In DWARF 5, libbfd 2.40 starts each sequence of lines in file 0 where it should in file 1. So
 * where both have the same line, libdw names the file. And libbfd loses inlined calls, all of them
 * under split DWARF; a chain of another length keeps libdw's calls. */
static void take_lines(struct hl_dwarf *dwarf, const struct hl_unit *unit,
                       const struct chain *chain, struct hl_source_frame *frames, size_t depth)
{
    size_t usable = chain->depth == depth ? depth : HL_MIN(chain->depth, 1);

    for (size_t i = 0; i < usable; i++) {
        const struct hl_source_frame *answer = &chain->frames[i];
        if (!answer->line || !answer->file || answer->line == frames[i].line)
            continue;
        if (getenv("HL_DEBUG_DIFF"))
            fprintf(stderr, "diff %zu %s:%u bfd %s:%u\n", i, frames[i].file, frames[i].line,
                    answer->file, answer->line);
        frames[i].file = hl_join_path(&dwarf->symbols->strings, unit->folder, answer->file);
        frames[i].line = answer->line;
    }
    if (getenv("HL_DEBUG_DIFF") && chain->depth != depth)
        fprintf(stderr, "depth %zu bfd %zu %s:%u\n", depth, chain->depth, frames[0].file,
                frames[0].line);
}

static void answer_unit(bfd *file, struct hl_dwarf *dwarf, struct hl_unit *unit)
{
    struct hl_scopes *scopes = hl_scopes_find(dwarf, unit);
    struct hl_source_frame frames[HL_MAX_INLINE_DEPTH];
    struct chain chain;

    for (size_t i = 0; i < unit->entries.count; i++) {
        struct hl_entry answer = *unit->entries.at[i];
        if (answer.state == HL_SYMBOLS_LINES)
            continue;
        struct hl_row row = hl_dwarf_row(dwarf, unit, answer.location.address);
        answer.state = HL_SYMBOLS_LINES;
        answer.location.frames = frames;
        answer.location.depth = hl_scopes_frames(scopes, i, frames);
        frames[0].file = row.file;
        frames[0].line = row.line;
        ask_libbfd(file, answer.location.address, &chain);
        take_lines(dwarf, unit, &chain, frames, answer.location.depth);
        hl_store_answer(dwarf->symbols, &answer);
    }
    hl_scopes_free(scopes);
}

void hl_find_lines(struct hl_dwarf *dwarf, struct hl_units units)
{
    bfd *file = units.count ? open_file(dwarf->file.path) : NULL;

    if (file)
        show_only(file, dwarf, units);
    HL_EACH(unit, units)
        answer_unit(file, dwarf, unit);
}

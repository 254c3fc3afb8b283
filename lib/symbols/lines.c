#include "symbols/lines.h"

#include "symbols/excerpt.h"
#include "symbols/line_table.h"
#include "symbols/paths.h"
#include "symbols/scopes.h"
#include "symbols/sequences.h"

#define PACKAGE "hotline" /* bfd.h insists on one */
#include <bfd.h>
#include <libiberty/libiberty.h>
#include <string.h>

/* Both libraries keep all that they have read, and fresh memory is slow. So the work goes in
 * rounds, each of enough rows of line tables to be worth the sections that libbfd copies for it. */
enum { ROWS_PER_ROUND = 30000, BYTES_PER_ROW = 150 };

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

static void replace_content(asection *section, const uint8_t *bytes, size_t size)
{
    if (section && bytes) {
        section->contents = (bfd_byte *)bytes;
        section->size = size;
        section->flags |= SEC_IN_MEMORY;
    }
}

/* Newer releases would free the contents, which are not theirs. */
static void close_excerpt(bfd *file)
{
    if (!file)
        return;
    for (asection *section = file->sections; section; section = section->next)
        if (hl_starts_with(section->name, ".debug_"))
            section->contents = NULL;
    bfd_close(file);
}

/* libbfd copies each section that it uses. It gets them as libdw has them, already inflated, but
 * not the names: they are half of a C++ program's DWARF, and declarations.c reads the few that
 * matter. */
static bfd *open_excerpt(struct hl_dwarf *dwarf, const struct hl_excerpt *excerpt)
{
    bfd_init();
    bfd_set_error_handler(ignore_complaint);
    bfd *file = bfd_openr(dwarf->file.path, NULL);
    if (!file || !bfd_check_format(file, bfd_object)) {
        close_excerpt(file);
        return NULL;
    }
    for (asection *section = file->sections; section; section = section->next)
        if (hl_starts_with(section->name, ".debug_")) {
            struct hl_text content = hl_dwarf_section(dwarf, section->name);
            replace_content(section, content.bytes, content.size);
        }
    replace_content(bfd_get_section_by_name(file, ".debug_str"), (const uint8_t *)"", 1);
    replace_content(bfd_get_section_by_name(file, ".debug_info"), excerpt->info.at,
                    excerpt->info.count);
    replace_content(bfd_get_section_by_name(file, ".debug_abbrev"), excerpt->abbreviations.at,
                    excerpt->abbreviations.count);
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
        frames[i].file = hl_join_path(&dwarf->symbols->strings, unit->folder, answer->file);
        frames[i].line = answer->line;
    }
}

static void answer_unit(bfd *file, struct hl_dwarf *dwarf, struct hl_unit *unit,
                        struct hl_scopes *scopes)
{
    struct hl_line_table table = hl_line_table_of(dwarf, unit);
    struct hl_source_frame frames[HL_MAX_INLINE_DEPTH];
    struct chain chain;

    for (size_t i = 0; i < unit->entries.count; i++) {
        struct hl_entry answer = *unit->entries.at[i];
        if (answer.state == HL_SYMBOLS_LINES)
            continue;
        struct hl_row row = hl_line_table_row(&table, answer.location.address);
        answer.state = HL_SYMBOLS_LINES;
        answer.location.frames = frames;
        answer.location.depth = hl_scopes_frames(scopes, i, frames);
        frames[0].file = row.file;
        frames[0].line = row.line;
        ask_libbfd(answer.location.address < table.trusted_from ? NULL : file,
                   answer.location.address, &chain);
        take_lines(dwarf, unit, &chain, frames, answer.location.depth);
        hl_store_answer(dwarf->symbols, &answer);
    }
}

/* Answers the first few of UNITS, and returns how many. */
static size_t answer_round(struct hl_dwarf *dwarf, struct hl_units units, struct hl_bodies *changed)
{
    size_t copied = hl_dwarf_section(dwarf, ".debug_line").size +
                    hl_dwarf_section(dwarf, ".debug_rnglists").size +
                    hl_dwarf_section(dwarf, ".debug_ranges").size;
    size_t most_rows = HL_MAX(ROWS_PER_ROUND, copied / BYTES_PER_ROW), rows = 0;
    HL_VECTOR(struct hl_scopes *) scopes = {0};
    struct hl_excerpt excerpt = {0};

    for (struct hl_unit *unit = units.at; scopes.count < units.count && rows < most_rows; unit++) {
        hl_drop_other_sequences(dwarf, unit);
        HL_PUSH(scopes, hl_scopes_find(dwarf, unit));
        hl_dies functions = hl_scopes_functions(scopes.at[scopes.count - 1]);
        hl_excerpt_add(&excerpt, dwarf, unit, functions);
        rows += hl_line_table_of(dwarf, unit).count;
        free(functions.at);
    }
    units.count = scopes.count;
    bfd *file = excerpt.info.count ? open_excerpt(dwarf, &excerpt) : NULL;
    for (size_t i = 0; i < units.count; i++) {
        answer_unit(file, dwarf, &units.at[i], scopes.at[i]);
        hl_scopes_free(scopes.at[i]);
    }
    hl_add_rows(dwarf, units, changed);
    close_excerpt(file);
    hl_excerpt_free(&excerpt);
    free(scopes.at);
    return units.count;
}

void hl_find_lines(struct hl_dwarf *dwarf, struct hl_units units, struct hl_bodies *changed)
{
    while (units.count) {
        size_t answered = answer_round(dwarf, units, changed);
        units.at += answered;
        units.count -= answered;
        if (units.count)
            hl_dwarf_forget(dwarf, units);
    }
}

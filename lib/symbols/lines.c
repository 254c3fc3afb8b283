#include "symbols/lines.h"

#include "symbols/libbfd.h"
#include "symbols/line_table.h"
#include "symbols/paths.h"
#include "symbols/scopes.h"
#include "symbols/sequences.h"

/* Both libraries keep all that they have read, and fresh memory is slow. So the work goes in
 * rounds, each of enough rows of line tables to be worth the sections that libbfd copies for it. */
enum { ROWS_PER_ROUND = 30000, BYTES_PER_ROW = 150 };

/* Puts libbfd's lines into FRAMES, which hold what libdw says, and mends its two faults.
 *
 * In DWARF 5, libbfd 2.40 starts each sequence of lines in file 0 where it should in file 1. So
 * where both have the same line, libdw names the file. And libbfd loses inlined calls, all of them
 * under split DWARF; a chain of another length keeps libdw's calls. */
static void take_lines(struct hl_dwarf *dwarf, const struct hl_unit *unit,
                       const struct hl_chain *chain, struct hl_source_frame *frames, size_t depth)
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

static void answer_unit(struct bfd *file, struct hl_dwarf *dwarf, struct hl_unit *unit,
                        struct hl_scopes *scopes)
{
    struct hl_line_table table = hl_line_table_of(dwarf, unit);
    struct hl_source_frame frames[HL_MAX_INLINE_DEPTH];
    struct hl_chain chain;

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
        hl_bfd_lines(answer.location.address < table.trusted_from ? nullptr : file,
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
    HL_VECTOR(struct hl_scopes *) scopes = {};
    struct hl_excerpt excerpt = {};

    for (struct hl_unit *unit = units.at; scopes.count < units.count && rows < most_rows; unit++) {
        hl_drop_other_sequences(dwarf, unit);
        HL_PUSH(scopes, hl_scopes_find(dwarf, unit));
        hl_dies functions = hl_scopes_functions(scopes.at[scopes.count - 1]);
        hl_excerpt_add(&excerpt, dwarf, unit, functions);
        rows += hl_line_table_of(dwarf, unit).count;
        free(functions.at);
    }
    units.count = scopes.count;
    struct bfd *file = excerpt.info.count ? hl_bfd_open(dwarf, &excerpt) : nullptr;
    for (size_t i = 0; i < units.count; i++) {
        answer_unit(file, dwarf, &units.at[i], scopes.at[i]);
        hl_scopes_free(scopes.at[i]);
    }
    hl_add_rows(dwarf, units, changed);
    hl_bfd_close(file);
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

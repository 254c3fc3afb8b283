/* The small print under a table. */
#ifndef HL_VIEWS_NOTES_H
#define HL_VIEWS_NOTES_H

#include "analysis/findings.h"
#include "views/labels.h"
#include "views/sentence.h"

/* A dim, indented paragraph. */
[[gnu::format(printf, 2, 3)]]
void hl_print_note(struct hl_terminal *out, const char *format, ...);

/* The same for NOTE, unless it is empty. Leaves it empty. */
void hl_finish_note(struct hl_terminal *out, struct hl_sentence *note);

/* Under a table that left out COUNT rows, which have SHARE of the self time; that may be 0. */
void hl_note_more_rows(struct hl_terminal *out, size_t count, double share);

/* FINDING is of HL_FINDING_NO_DEBUG_INFO. In a log it takes one line, for grep. */
void hl_print_missing_lines(struct hl_terminal *out, enum hl_style style,
                            const struct hl_finding *finding);

/* Tells of CPU time without samples, if there is enough to matter. */
void hl_add_unsampled(struct hl_sentence *note, const struct hl_model *model);

/* After an empty line, if there is anything to say: the namespace
 * that was omitted, CPU time without samples, and with ABOUT_LINES the hot modules that have none.
 */
void hl_print_footnotes(struct hl_terminal *out, struct hl_labels *labels, bool about_lines);

#endif

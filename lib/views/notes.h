/* The small print under a table. */
#ifndef HL_VIEWS_NOTES_H
#define HL_VIEWS_NOTES_H

#include "views/labels.h"
#include "views/sentence.h"

/* A dim, indented paragraph. */
void hl_print_note(struct hl_terminal *out, const char *format, ...) HL_PRINTS(2);

/* The same for NOTE, unless it is empty. Leaves it empty. */
void hl_finish_note(struct hl_terminal *out, struct hl_sentence *note);

/* After an empty line, if there is anything to say: the namespace
 * that was omitted, CPU time without samples, and with ABOUT_LINES the hot modules that have none.
 */
void hl_print_footnotes(struct hl_terminal *out, struct hl_labels *labels, bool about_lines);

#endif

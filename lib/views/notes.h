/* The small print under a table. */
#ifndef HL_VIEWS_NOTES_H
#define HL_VIEWS_NOTES_H

#include "views/labels.h"

/* A dim, indented paragraph. */
void hl_print_note(struct hl_terminal *out, const char *format, ...) HL_PRINTS(2);

/* After an empty line, if there is anything to say: the namespace
 * that was omitted, CPU time without samples, and with ABOUT_LINES the hot modules that have none.
 */
void hl_print_footnotes(struct hl_terminal *out, struct hl_labels *labels, bool about_lines);

#endif

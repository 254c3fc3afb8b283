/* Text for people. Whatever is printed through here stays text: control characters and bytes that
 * are not UTF-8 come out as '?', so a name cannot move the cursor or fake a line. Widths count
 * columns on the screen, not bytes. */
#ifndef HL_VIEWS_TERMINAL_H
#define HL_VIEWS_TERMINAL_H

#include <stdio.h>

enum hl_style { HL_PLAIN, HL_BOLD, HL_DIM, HL_HOT, HL_WARM, HL_GOOD, HL_CODE };

/* The width of a file or a pipe, unless COLUMNS is set: nothing is cut. */
enum { HL_UNLIMITED_WIDTH = 1 << 20 };

/* Below this, views choose their shorter forms. */
enum { HL_ROOMY_WIDTH = 100 };

struct hl_terminal {
    FILE *stream;
    int width;
    int column;  /* where the next character goes, from 0 */
    int padding; /* spaces held back, so that no line ends in any */
    bool colour; /* only on a terminal, and not under NO_COLOR or TERM=dumb */
};

struct hl_terminal hl_terminal_on(FILE *stream);

/* Only newlines at the very start and end of FORMAT itself break the line. What would run past
 * the terminal's width is cut, and ends in "...". */
[[gnu::format(printf, 3, 4)]]
void hl_print(struct hl_terminal *out, enum hl_style style, const char *format, ...);

/* A paragraph: breaks at spaces, indents to the column where it started, and ends the line.
 * Nothing is cut. */
[[gnu::format(printf, 3, 4)]]
void hl_print_wrapped(struct hl_terminal *out, enum hl_style style, const char *format, ...);

enum hl_fit {
    HL_FIT_LEFT,  /* padded on the right; too long, it loses its end */
    HL_FIT_RIGHT, /* padded on the left */
    HL_FIT_NAME,  /* padded on the right; too long, it loses its middle */
    HL_FIT_PATH,  /* padded on the right; too long, it loses its start */
    HL_FIT_TREE,  /* as HL_FIT_LEFT, but a grid gives up its optional columns to keep it whole */
};

/* Takes exactly COLUMNS columns. */
void hl_print_fitted(struct hl_terminal *out, enum hl_style style, const char *text, int columns,
                     enum hl_fit fit);

/* Pads with spaces, if COLUMN is still ahead. */
void hl_move_to(struct hl_terminal *out, int column);
void hl_end_line(struct hl_terminal *out);

int hl_text_width(const char *text);

/* The style for a figure that is SHARE (0 to 1) of the whole. */
enum hl_style hl_heat(double share);

#endif

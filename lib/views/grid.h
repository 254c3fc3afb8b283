/* A table on the terminal, fitted to its width. A zeroed grid is empty: add the columns, then the
 * cells row by row, then print it. */
#ifndef HL_VIEWS_GRID_H
#define HL_VIEWS_GRID_H

#include "base/vector.h"
#include "views/terminal.h"

struct hl_grid_column {
    char *title;
    enum hl_fit fit;
    bool optional;
    int width;
};

struct hl_grid_cell {
    char *text;
    enum hl_style style;
};

struct hl_grid {
    HL_VECTOR(struct hl_grid_column) columns;
    HL_VECTOR(struct hl_grid_cell) cells;
};

/* A column whose cells are all empty is left out. HL_FIT_RIGHT is for figures, which are never
 * cut; other columns narrow when the table is too wide. */
void hl_grid_column(struct hl_grid *grid, enum hl_fit fit, const char *title);

/* Such columns are left out, the last first, before the others become too narrow to read. */
void hl_grid_optional_column(struct hl_grid *grid, enum hl_fit fit, const char *title);

/* The same for the column that was added last, if CONDITION holds. */
void hl_grid_optional_if(struct hl_grid *grid, bool condition);

[[gnu::format(printf, 3, 4)]]
void hl_grid_cell(struct hl_grid *grid, enum hl_style style, const char *format, ...);
void hl_grid_text(struct hl_grid *grid, enum hl_style style, const char *text); /* may be nullptr */

/* Fills the rest of the row, if any, with empty cells. */
void hl_grid_end_row(struct hl_grid *grid);

/* Prints the titles, if there are any, and the rows, indented by two. Leaves the grid empty. */
void hl_grid_print(struct hl_grid *grid, struct hl_terminal *out);

#endif

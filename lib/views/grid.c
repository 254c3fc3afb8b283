#include "views/grid.h"

#include <libiberty/libiberty.h>

enum { GAP = 2, READABLE_NAME = 28, READABLE_TEXT = 18, NARROWEST = 8 };

/* Even where lines may be any length, one huge name should not push all its neighbours away. */
enum { WIDEST_PADDING = 100 };

void hl_grid_column(struct hl_grid *grid, enum hl_fit fit, const char *title)
{
    HL_PUSH(grid->columns, (struct hl_grid_column){.title = xstrdup(title), .fit = fit});
}

void hl_grid_optional_column(struct hl_grid *grid, enum hl_fit fit, const char *title)
{
    hl_grid_column(grid, fit, title);
    hl_grid_optional_if(grid, true);
}

void hl_grid_optional_if(struct hl_grid *grid, bool condition)
{
    grid->columns.at[grid->columns.count - 1].optional = condition;
}

void hl_grid_cell(struct hl_grid *grid, enum hl_style style, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    HL_PUSH(grid->cells, (struct hl_grid_cell){xvasprintf(format, arguments), style});
    va_end(arguments);
}

void hl_grid_text(struct hl_grid *grid, enum hl_style style, const char *text)
{
    HL_PUSH(grid->cells, (struct hl_grid_cell){xstrdup(text ? text : ""), style});
}

void hl_grid_end_row(struct hl_grid *grid)
{
    while (grid->cells.count % grid->columns.count)
        hl_grid_text(grid, HL_PLAIN, nullptr);
}

static void measure(struct hl_grid *grid)
{
    for (size_t i = 0; i < grid->cells.count; i++) {
        struct hl_grid_column *column = &grid->columns.at[i % grid->columns.count];
        int width = hl_text_width(grid->cells.at[i].text);
        column->width = HL_MAX(column->width, width);
    }
    HL_EACH(column, grid->columns)
        if (column->width)
            column->width = HL_MAX(column->width, hl_text_width(column->title));
}

static int readable_width(const struct hl_grid_column *column)
{
    int enough = column->fit == HL_FIT_NAME ? READABLE_NAME : READABLE_TEXT;

    return column->fit == HL_FIT_RIGHT || column->fit == HL_FIT_TREE
               ? column->width
               : HL_MIN(column->width, enough);
}

static int table_width(const struct hl_grid *grid, bool when_narrowed)
{
    int width = 0;

    HL_EACH(column, grid->columns)
        if (column->width)
            width += GAP + (when_narrowed ? readable_width(column) : column->width);
    return width;
}

/* The widest, where a name may be half as wide again as other text. nullptr if none can narrow. */
static struct hl_grid_column *column_to_narrow(struct hl_grid *grid)
{
    struct hl_grid_column *best = nullptr;
    int best_size = 0;

    HL_EACH(column, grid->columns) {
        int size = column->width * (column->fit == HL_FIT_NAME ? 2 : 3);
        if (column->fit != HL_FIT_RIGHT && column->width > NARROWEST && size > best_size) {
            best = column;
            best_size = size;
        }
    }
    return best;
}

static void fit(struct hl_grid *grid, int width)
{
    for (size_t i = grid->columns.count; i-- > 0 && table_width(grid, true) > width;)
        if (grid->columns.at[i].optional)
            grid->columns.at[i].width = 0;
    for (struct hl_grid_column *column;
         table_width(grid, false) > width && (column = column_to_narrow(grid));)
        column->width--;
}

static void print_cell(struct hl_terminal *out, const struct hl_grid_column *column,
                       enum hl_style style, const char *text)
{
    int width = column->width;

    if (!width)
        return;
    if (out->width == HL_UNLIMITED_WIDTH && width > WIDEST_PADDING)
        width = HL_MAX(hl_text_width(text), (int)WIDEST_PADDING);
    hl_move_to(out, out->column + GAP);
    hl_print_fitted(out, style, text, width, column->fit);
}

static void print_titles(const struct hl_grid *grid, struct hl_terminal *out)
{
    bool titled = false;

    HL_EACH(column, grid->columns)
        titled |= column->width && *column->title;
    if (!titled)
        return;
    HL_EACH(column, grid->columns)
        print_cell(out, column, HL_BOLD, column->title);
    hl_end_line(out);
}

void hl_grid_print(struct hl_grid *grid, struct hl_terminal *out)
{
    hl_grid_end_row(grid);
    measure(grid);
    fit(grid, out->width);
    print_titles(grid, out);
    for (size_t i = 0; i < grid->cells.count; i++) {
        struct hl_grid_cell *cell = &grid->cells.at[i];
        print_cell(out, &grid->columns.at[i % grid->columns.count], cell->style, cell->text);
        if ((i + 1) % grid->columns.count == 0)
            hl_end_line(out);
        free(cell->text);
    }
    HL_EACH(column, grid->columns)
        free(column->title);
    free(grid->columns.at);
    free(grid->cells.at);
    *grid = (struct hl_grid){};
}

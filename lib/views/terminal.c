#include "views/terminal.h"

#include "base/vector.h"
#include "views/utf8.h"

#include <ctype.h>
#include <libiberty/libiberty.h>
#include <locale.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum { NARROWEST = 40, USUAL_WIDTH = 80, WIDEST_PARAGRAPH = 100 };

static const char ellipsis[] = "...";
enum { ELLIPSIS_WIDTH = sizeof ellipsis - 1 };

static const char *const escapes[] = {
    [HL_BOLD] = "\033[1m",  [HL_DIM] = "\033[2m",   [HL_HOT] = "\033[1;31m",
    [HL_WARM] = "\033[33m", [HL_GOOD] = "\033[32m", [HL_CODE] = "\033[36m",
};

struct glyph {
    size_t size;
    int width;
    bool harmless;
};

/* -1 if CODE is not printable. The command itself stays in the C locale, for its numbers. */
static int width_beyond_ascii(int32_t code)
{
    static locale_t unicode;
    bool reorders_text = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);

    if (code < 0xa0 || reorders_text)
        return -1;
    if (!unicode && !(unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)))
        return 1;
    locale_t before = uselocale(unicode);
    int width = wcwidth(code);
    uselocale(before);
    return width;
}

static struct glyph glyph_at(const char *text)
{
    size_t size = 1;
    int width = *text >= ' ' && *text <= '~' ? 1 : width_beyond_ascii(hl_utf8_decode(text, &size));

    return (struct glyph){size, width < 0 ? 1 : width, width >= 0};
}

static int width_between(const char *text, const char *end)
{
    int width = 0;

    for (struct glyph glyph; text < end; text += glyph.size) {
        glyph = glyph_at(text);
        width += glyph.width;
    }
    return width;
}

int hl_text_width(const char *text)
{
    return width_between(text, strchr(text, '\0'));
}

/* The end of the longest start of TEXT that fits in COLUMNS. */
static const char *skip_columns(const char *text, int columns)
{
    for (struct glyph glyph; *text; text += glyph.size) {
        glyph = glyph_at(text);
        if ((columns -= glyph.width) < 0)
            break;
    }
    return text;
}

static void put(struct hl_terminal *out, enum hl_style style, const char *text, const char *end)
{
    const char *escape = out->colour && text < end ? escapes[style] : nullptr;

    if (escape)
        fputs(escape, out->stream);
    for (struct glyph glyph; text < end; text += glyph.size) {
        glyph = glyph_at(text);
        out->column += glyph.width;
        if (*text == ' ' || *text == '\t') {
            out->padding++;
            continue;
        }
        for (; out->padding; out->padding--)
            putc_unlocked(' ', out->stream);
        if (glyph.harmless)
            fwrite_unlocked(text, 1, glyph.size, out->stream);
        else
            putc_unlocked('?', out->stream);
    }
    if (escape)
        fputs("\033[m", out->stream);
}

/* Prints TEXT, which is WIDTH columns wide, in fewer COLUMNS. */
static void put_cut(struct hl_terminal *out, enum hl_style style, const char *text, int width,
                    int columns, enum hl_fit fit)
{
    int dots = HL_MIN(HL_MAX(columns, 0), (int)ELLIPSIS_WIDTH), room = HL_MAX(columns - dots, 0);
    int head = fit == HL_FIT_PATH ? 0 : fit == HL_FIT_NAME ? room / 3 : room;
    const char *tail = skip_columns(text, width - (room - head));

    if (hl_text_width(tail) > room - head) /* a wide character straddles the cut */
        tail += glyph_at(tail).size;
    put(out, style, text, skip_columns(text, head));
    put(out, style, ellipsis, ellipsis + dots);
    put(out, style, tail, strchr(tail, '\0'));
}

static int width_of(int descriptor)
{
    const char *setting = getenv("COLUMNS");
    long columns = setting ? strtol(setting, nullptr, 10) : 0;
    struct winsize size;

    if (columns <= 0 && ioctl(descriptor, TIOCGWINSZ, &size) == 0)
        columns = size.ws_col ? size.ws_col : USUAL_WIDTH;
    return columns > 0 ? (int)HL_MIN(HL_MAX(columns, NARROWEST), HL_UNLIMITED_WIDTH)
                       : HL_UNLIMITED_WIDTH;
}

struct hl_terminal hl_terminal_on(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR"), *kind = getenv("TERM");
    bool plain = (no_colour && *no_colour) || (kind && strcmp(kind, "dumb") == 0);

    return (struct hl_terminal){.stream = stream,
                                .width = width_of(fileno(stream)),
                                .colour = !plain && isatty(fileno(stream))};
}

void hl_move_to(struct hl_terminal *out, int column)
{
    if (column > out->column) {
        out->padding += column - out->column;
        out->column = column;
    }
}

void hl_end_line(struct hl_terminal *out)
{
    putc_unlocked('\n', out->stream);
    out->column = out->padding = 0;
}

void hl_print_fitted(struct hl_terminal *out, enum hl_style style, const char *text, int columns,
                     enum hl_fit fit)
{
    int width = hl_text_width(text), end = out->column + columns;

    if (fit == HL_FIT_RIGHT)
        hl_move_to(out, end - width);
    if (width > columns)
        put_cut(out, style, text, width, columns, fit);
    else
        put(out, style, text, strchr(text, '\0'));
    hl_move_to(out, end);
}

void hl_print(struct hl_terminal *out, enum hl_style style, const char *format, ...)
{
    va_list arguments;
    size_t breaks = 0;

    for (; *format == '\n'; format++)
        hl_end_line(out);
    for (const char *end = strchr(format, '\0'); end > format && end[-1] == '\n'; end--)
        breaks++;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    text[strlen(text) - breaks] = '\0';
    hl_print_fitted(out, style, text, HL_MIN(hl_text_width(text), out->width - out->column),
                    HL_FIT_LEFT);
    free(text);
    while (breaks--)
        hl_end_line(out);
}

static bool precedes_unit(const char *text, const char *space)
{
    return space > text && isdigit((unsigned char)space[-1]) && strcspn(space + 1, " .,;)") <= 2;
}

/* The space at which TEXT breaks, or its end. A word longer than the line stays whole, and a number
 * stays with its unit. */
static const char *find_break(const char *text, int columns)
{
    const char *limit = skip_columns(text, columns);

    if (!*limit)
        return limit;
    for (const char *place = limit; place > text; place--)
        if (*place == ' ' && !precedes_unit(text, place))
            return place;
    return strchrnul(limit, ' ');
}

void hl_print_wrapped(struct hl_terminal *out, enum hl_style style, const char *format, ...)
{
    int indent = out->column, columns = HL_MIN(out->width, WIDEST_PARAGRAPH) - indent;
    va_list arguments;

    va_start(arguments, format);
    char *paragraph = xvasprintf(format, arguments);
    va_end(arguments);
    const char *text = paragraph;
    do {
        const char *end = find_break(text, columns);
        hl_move_to(out, indent);
        put(out, style, text, end);
        hl_end_line(out);
        text = end + strspn(end, " ");
    } while (*text);
    free(paragraph);
}

enum hl_style hl_heat(double share)
{
    return share >= 0.2 ? HL_HOT : share >= 0.05 ? HL_WARM : HL_PLAIN;
}

#include "views/listing.h"
#include "views/notes.h"

#include <libiberty/libiberty.h>

enum { CONTEXT_LINES = 2, LONGEST_WHOLE_FUNCTION = 50, TAB_WIDTH = 4 };

/* The sampled lines of one file, and how far they have been printed. */
struct excerpt {
    const char *file;
    const struct hl_annotated_line *next, *end;
    unsigned printed; /* the last line's number */
};

static void print_with_tabs(struct hl_terminal *out, enum hl_style style, const char *text)
{
    for (int start = out->column; *text == '\t' || *text == ' '; text++)
        hl_move_to(out, *text == ' ' ? out->column + 1
                                     : out->column + TAB_WIDTH - (out->column - start) % TAB_WIDTH);
    hl_print(out, style, "%s\n", text);
}

/* Prints those of the lines FIRST to LAST that are new, and have text or samples. */
static void print_lines(struct hl_listing *listing, struct excerpt *excerpt, uint64_t first,
                        uint64_t last)
{
    for (uint64_t number = HL_MAX(first, excerpt->printed + UINT64_C(1)); number <= last;
         number++) {
        const char *text = hl_symbols_source_line(listing->symbols, excerpt->file, number);
        while (excerpt->next < excerpt->end && excerpt->next->number < number)
            listing->has_left_out |= (excerpt->next++)->number > excerpt->printed;
        bool is_sampled = excerpt->next < excerpt->end && excerpt->next->number == number;
        if (!text && !is_sampled)
            continue;
        if (excerpt->printed && number > excerpt->printed + 1 && text)
            hl_print_listing_gap(listing);
        enum hl_style style = hl_print_listed_cost(
            listing, is_sampled ? excerpt->next->cost : (struct hl_self_and_total){});
        hl_print(listing->out, HL_DIM, "%5u | ", (unsigned)number);
        print_with_tabs(listing->out, style, text ? text : "");
        excerpt->printed = number;
    }
}

static void print_warning(struct hl_listing *listing, const char *file)
{
    static const char *const warnings[] = {
        [HL_SOURCE_MISSING] = "is not here. Say where it is with --source-dir or --path-map.",
        [HL_SOURCE_CHANGED] = "has changed since the run; this is the profile's copy of it.",
        [HL_SOURCE_SUSPECT] = "is newer than the binary, so this text may not be what ran.",
    };
    enum hl_source_state state = hl_symbols_source_state(listing->symbols, file);

    if (warnings[state]) {
        hl_move_to(listing->out, 2);
        hl_print_wrapped(listing->out, HL_WARM, "%s %s", lbasename(file), warnings[state]);
    }
}

static void print_file(struct hl_listing *listing, const struct hl_annotated_line *first,
                       const struct hl_annotated_line *end)
{
    const struct hl_model_function *function =
        &listing->model->functions.at[listing->annotation->function];
    struct excerpt excerpt = {.file = first->file, .next = first, .end = end};
    bool starts_here = function->file == first->file && function->line <= first->number;
    unsigned start = starts_here ? function->line : first->number, last = end[-1].number;

    hl_print_listing_titles(listing, first->file);
    if (last - start <= (listing->all ? UINT16_MAX : LONGEST_WHOLE_FUNCTION))
        print_lines(listing, &excerpt, start, (uint64_t)last + CONTEXT_LINES);
    else if (starts_here)
        print_lines(listing, &excerpt, start, start);
    for (const struct hl_annotated_line *line = first; line < end; line++)
        if (hl_is_worth_listing(listing, line->cost))
            print_lines(listing, &excerpt, line->number - HL_MIN(line->number, CONTEXT_LINES),
                        (uint64_t)line->number + CONTEXT_LINES);
    listing->has_left_out |= excerpt.printed < last;
    print_warning(listing, first->file);
}

static void print_without_lines(struct hl_listing *listing, const struct hl_annotated_line *line)
{
    const char *advice = hl_symbols_advice(listing->symbols);

    if (line == listing->annotation->lines.at) {
        hl_end_line(listing->out);
        hl_print_note(listing->out, "No source lines: %s",
                      advice ? advice : "this function has no debug info.");
    } else {
        hl_print_listed_cost(listing, line->cost);
        hl_print(listing->out, HL_DIM, "code that the compiler gave no line\n");
    }
}

void hl_print_source_listing(struct hl_listing *listing)
{
    const struct hl_annotated_line *first = listing->annotation->lines.at;

    for (size_t left = listing->annotation->lines.count, count; left;
         first += count, left -= count) {
        for (count = 1; count < left && first[count].file == first->file;)
            count++;
        if (first->file)
            print_file(listing, first, first + count);
        else
            print_without_lines(listing, first);
    }
}

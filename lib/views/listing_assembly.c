#include "views/listing.h"
#include "views/notes.h"

#include <inttypes.h>
#include <libiberty/libiberty.h>

enum {
    CONTEXT_INSTRUCTIONS = 3,
    LONGEST_WHOLE_CODE = 48, /* instructions of a function or a loop */
    MOST_COPIES = 3,
    DEEPEST_INDENT = 4,
    TEXT_WIDTH = 44,
};

struct row {
    struct hl_self_and_total cost;
    bool is_listed;
};

static void list_from_to(const struct hl_code *code, struct row *rows, size_t index, uint64_t start,
                         uint64_t end)
{
    size_t first = index, stop = index;

    while (first > 0 && code->instructions[first - 1].address >= start &&
           index - first <= LONGEST_WHOLE_CODE)
        first--;
    while (stop < code->instruction_count && code->instructions[stop].address < end &&
           stop - first <= LONGEST_WHOLE_CODE)
        stop++;
    for (size_t i = first; stop - first <= LONGEST_WHOLE_CODE && i < stop; i++)
        rows[i].is_listed = true;
}

/* A hot instruction brings its neighbours, and all of its loop and its function if they are short.
 */
static void list_around(const struct hl_code *code, struct row *rows, size_t index)
{
    const struct hl_loop *loop = code->instructions[index].loop;
    size_t stop = HL_MIN(index + CONTEXT_INSTRUCTIONS + 1, code->instruction_count);

    for (size_t i = index - HL_MIN(index, CONTEXT_INSTRUCTIONS); i < stop; i++)
        rows[i].is_listed = true;
    if (loop)
        list_from_to(code, rows, index, loop->start, loop->end);
    list_from_to(code, rows, index, code->start, code->start + code->size);
}

static struct row *rows_of(const struct hl_listing *listing, const struct hl_code *code,
                           const struct hl_annotated_code *part)
{
    struct row *rows = XCNEWVEC(struct row, code->instruction_count);
    size_t index = 0;

    HL_EACH(sampled, part->addresses) {
        while (index + 1 < code->instruction_count &&
               code->instructions[index + 1].address <= sampled->address)
            index++;
        rows[index].cost.self += sampled->cost.self;
        rows[index].cost.total += sampled->cost.total;
    }
    for (size_t i = 0; i < code->instruction_count; i++) {
        rows[i].is_listed |= listing->all;
        if (hl_is_worth_listing(listing, rows[i].cost))
            list_around(code, rows, i);
    }
    return rows;
}

static void print_bars(struct hl_terminal *out, const struct hl_loop *loop)
{
    int start = out->column;

    for (; loop && out->column < start + DEEPEST_INDENT; loop = loop->parent)
        hl_print(out, HL_DIM, "|");
    hl_move_to(out, start + DEEPEST_INDENT + 1);
}

/* BEFORE is the row above, or nullptr. A line is named where it begins. */
static void print_row(struct hl_listing *listing, const struct hl_instruction *instruction,
                      const struct hl_instruction *before, struct hl_self_and_total cost)
{
    struct hl_terminal *out = listing->out;
    const struct hl_loop *loop = instruction->loop;

    if (loop && loop->start == instruction->address) {
        hl_print_listed_cost(listing, (struct hl_self_and_total){});
        hl_print(out, HL_CODE, "loop at %s\n", hl_describe_loop(listing, loop));
    }
    enum hl_style style = hl_print_listed_cost(listing, cost);
    hl_print(out, HL_DIM, "0x%" PRIx64 " ", instruction->address);
    print_bars(out, loop);
    int start = out->column;
    hl_print(out, style, "%s", instruction->text);
    if (!before || before->file != instruction->file || before->line != instruction->line) {
        const char *place =
            hl_place_label(&listing->labels, instruction->file, instruction->line, 0);
        int column = HL_MIN(start + TEXT_WIDTH, out->width - hl_text_width(place));
        if (column > out->column + 1 || out->column + 2 + hl_text_width(place) <= out->width) {
            hl_move_to(out, HL_MAX(column, out->column + 2));
            hl_print(out, HL_DIM, "%s", place);
        }
    }
    hl_end_line(out);
}

static void print_rows(struct hl_listing *listing, const struct hl_code *code,
                       const struct row *rows)
{
    const struct hl_instruction *before = nullptr;

    for (size_t i = 0; i < code->instruction_count; i++) {
        const struct hl_instruction *instruction = &code->instructions[i];
        listing->has_left_out |= !rows[i].is_listed && rows[i].cost.total;
        if (!rows[i].is_listed)
            continue;
        if (before && before + 1 != instruction) {
            hl_print_listing_gap(listing);
            before = nullptr;
        }
        print_row(listing, instruction, before, rows[i].cost);
        before = instruction;
    }
}

static void print_code(struct hl_listing *listing, const struct hl_annotated_code *part)
{
    struct hl_error error;
    const struct hl_code *code =
        hl_symbols_code(listing->symbols, part->addresses.at->address, &error);
    bool is_inlined = part->function != listing->annotation->function;

    hl_print_listing_titles(listing,
                            hl_intern_format(&listing->labels.strings, "%s %s",
                                             is_inlined ? "inlined into" : "assembly of",
                                             hl_function_label(&listing->labels, part->function)));
    if (code) {
        struct row *rows = rows_of(listing, code, part);
        print_rows(listing, code, rows);
        free(rows);
        return;
    }
    HL_EACH(sampled, part->addresses)
        if (hl_is_worth_listing(listing, sampled->cost)) {
            hl_print_listed_cost(listing, sampled->cost);
            hl_print(listing->out, HL_DIM, "0x%" PRIx64 "\n", sampled->address);
        }
    hl_print_note(listing->out, "No assembly: %s.", error.text);
}

void hl_print_assembly_listing(struct hl_listing *listing)
{
    size_t count = listing->annotation->codes.count;
    size_t shown = listing->all ? count : HL_MIN(count, MOST_COPIES);

    for (size_t i = 0; i < shown; i++)
        print_code(listing, &listing->annotation->codes.at[i]);
    listing->has_left_out |= shown < count;
}

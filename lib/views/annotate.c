#include "views/annotate.h"

#include "views/listing.h"
#include "views/notes.h"

#include <libiberty/libiberty.h>

/* Shares of the function's total. */
static const double MARKED = 0.10, LISTED = 0.005, NOTABLE_LOOP = 0.05;

enum { FIGURE_WIDTH = 10, SHARE_WIDTH = 7, COST_WIDTH = 1 + 2 * FIGURE_WIDTH + SHARE_WIDTH + 2 };

static double share_of(const struct hl_listing *listing, uint64_t weight)
{
    return (double)weight / (double)HL_MAX(listing->annotation->cost.total, 1);
}

static struct hl_figure show(const struct hl_listing *listing, uint64_t weight)
{
    struct hl_scale scale = {listing->model->event, (double)listing->annotation->cost.total};
    return hl_show_weight(scale, (double)weight);
}

bool hl_is_worth_listing(const struct hl_listing *listing, struct hl_self_and_total cost)
{
    return cost.total && (listing->all || share_of(listing, cost.total) >= LISTED);
}

void hl_print_listing_titles(const struct hl_listing *listing, const char *title)
{
    hl_print(listing->out, HL_DIM, "\n %*s%*s%*s  ", FIGURE_WIDTH, "self", FIGURE_WIDTH, "total",
             SHARE_WIDTH, "share");
    hl_print_fitted(listing->out, HL_BOLD, title,
                    HL_MIN(hl_text_width(title), listing->out->width - COST_WIDTH), HL_FIT_PATH);
    hl_end_line(listing->out);
}

enum hl_style hl_print_listed_cost(const struct hl_listing *listing, struct hl_self_and_total cost)
{
    double share = share_of(listing, cost.total);

    if (cost.total)
        hl_print(listing->out, hl_heat(share), "%c%*s%*s%*s", share >= MARKED ? '>' : ' ',
                 FIGURE_WIDTH, show(listing, cost.self).text, FIGURE_WIDTH,
                 show(listing, cost.total).text, SHARE_WIDTH, hl_show_share(share).text);
    hl_move_to(listing->out, COST_WIDTH);
    return share >= MARKED ? HL_BOLD : HL_PLAIN;
}

void hl_print_listing_gap(const struct hl_listing *listing)
{
    hl_move_to(listing->out, COST_WIDTH);
    hl_print(listing->out, HL_DIM, "  ...\n");
}

const char *hl_describe_loop(struct hl_listing *listing, const struct hl_loop *loop)
{
    struct hl_strings *strings = &listing->labels.strings;
    const char *place =
        loop->file ? hl_place_label(&listing->labels, loop->file, loop->first_line, loop->last_line)
                   : hl_intern_format(strings, "0x%llx", (unsigned long long)loop->start);

    return *loop->mnemonics
               ? hl_intern_format(strings, "%s: %s (%s)", place, loop->label, loop->mnemonics)
               : hl_intern_format(strings, "%s: %s", place, loop->label);
}

static void print_heading(struct hl_listing *listing)
{
    const struct hl_model *model = listing->model;
    const struct hl_annotation *annotation = listing->annotation;
    const struct hl_model_function *function = &model->functions.at[annotation->function];

    hl_print_wrapped(listing->out, HL_BOLD, "%s in %s", function->name,
                     model->modules.at[function->module].name);
    hl_move_to(listing->out, 2);
    hl_print_wrapped(
        listing->out, HL_PLAIN, "%s in itself, %s with what it calls: %s of all %s, in %s",
        annotation->cost.self ? show(listing, annotation->cost.self).text : "nothing",
        show(listing, annotation->cost.total).text,
        hl_show_share(hl_share_of(model, HL_TOTAL, annotation->cost.total)).text,
        model->event ? model->event : "CPU time", hl_show_counted(annotation->hits, "sample").text);
}

static void print_loops(struct hl_listing *listing, const struct hl_annotated_code *part)
{
    const struct hl_code *code =
        hl_symbols_code(listing->symbols, part->addresses.at->address, nullptr);
    uint64_t *weights = code ? XCNEWVEC(uint64_t, code->loop_count) : nullptr;

    HL_EACH(sampled, part->addresses) {
        const struct hl_loop *loop =
            code ? hl_symbols_loop(listing->symbols, sampled->address) : nullptr;
        if (loop)
            weights[loop - code->loops] += sampled->cost.self;
    }
    for (size_t i = 0; code && i < code->loop_count; i++)
        if (share_of(listing, weights[i]) >= NOTABLE_LOOP) {
            hl_move_to(listing->out, 2);
            hl_print_wrapped(listing->out, HL_PLAIN, "%s in the loop at %s",
                             hl_show_share(share_of(listing, weights[i])).text,
                             hl_describe_loop(listing, &code->loops[i]));
        }
    free(weights);
}

void hl_print_annotation(struct hl_terminal *out, const struct hl_model *model,
                         const struct hl_annotation *annotation, enum hl_listings listings,
                         bool all)
{
    struct hl_listing listing = {
        .out = out,
        .model = model,
        .annotation = annotation,
        .symbols = model->modules.at[model->functions.at[annotation->function].module].symbols,
        .labels = hl_labels_of(model, false),
        .all = all,
    };

    print_heading(&listing);
    HL_EACH(part, annotation->codes)
        if (share_of(&listing, part->weight) >= NOTABLE_LOOP)
            print_loops(&listing, part);
    if (listings != HL_LIST_ASSEMBLY)
        hl_print_source_listing(&listing);
    if (listings != HL_LIST_SOURCE)
        hl_print_assembly_listing(&listing);
    if (listing.has_left_out) {
        hl_end_line(out);
        hl_print_note(out, "Colder parts are left out; --all lists them.");
    }
    hl_labels_free(&listing.labels);
}

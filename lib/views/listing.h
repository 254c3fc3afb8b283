/* What the source and the assembly of an annotation have in common. */
#ifndef HL_VIEWS_LISTING_H
#define HL_VIEWS_LISTING_H

#include "analysis/annotation.h"
#include "views/costs.h"
#include "views/labels.h"

struct hl_listing {
    struct hl_terminal *out;
    const struct hl_model *model;
    const struct hl_annotation *annotation;
    struct hl_symbols *symbols;
    struct hl_labels labels;
    bool all;
    bool has_left_out; /* some row with samples */
};

/* Whether COST is enough of the function's to be listed when the function is long. */
bool hl_is_worth_listing(const struct hl_listing *listing, struct hl_self_and_total cost);

/* The titles of the columns that hl_print_listed_cost fills; TITLE follows them. */
void hl_print_listing_titles(const struct hl_listing *listing, const char *title);

/* Starts a row. Returns the style for the rest of it. */
enum hl_style hl_print_listed_cost(const struct hl_listing *listing, struct hl_self_and_total cost);

/* A row that stands for rows left out. */
void hl_print_listing_gap(const struct hl_listing *listing);

void hl_print_source_listing(struct hl_listing *listing);
void hl_print_assembly_listing(struct hl_listing *listing);

/* "stencil.f90:44-45: scalar (subss, mulss, addss)"; it lasts as the labels do. */
const char *hl_describe_loop(struct hl_listing *listing, const struct hl_loop *loop);

#endif

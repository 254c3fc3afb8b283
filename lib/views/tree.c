#include "views/tree.h"

#include "views/costs.h"
#include "views/notes.h"

#include <libiberty/libiberty.h>
#include <string.h>

enum {
    STEP = 2,
    FIGURES_WIDTH = 25,
    SPREAD_WIDTH = 26,
    NAME_WIDTH = 24,
    LEAST_INDENT = 8,
    MOST_INDENT = 60
};

static const char unknown_callers[] = "[unknown callers]";

/* A node that is shown. They are listed in the order of the page. */
struct entry {
    hl_id node;
    hl_id parent; /* an entry, or HL_NONE */
    uint32_t depth;
    bool is_first, is_last; /* of its siblings */
};

struct outline {
    const struct hl_tree *tree;
    const struct hl_tree_view *view;
    HL_VECTOR(struct entry) entries;
    uint32_t deepest;
    bool pruned, cut_off;
};

/* NODE, or the next of its siblings that is large enough. */
static hl_id shown_from(struct outline *outline, hl_id node)
{
    const struct hl_tree *tree = outline->tree;

    for (; node != HL_NONE; node = tree->nodes.at[node].next_sibling) {
        const struct hl_amount *of = tree->nodes.at[node].cost.of;
        if (HL_MAX(hl_share_of(tree->model, HL_TOTAL, of[HL_TOTAL].weight),
                   hl_share_of(tree->model, HL_BLOCKED_TOTAL, of[HL_BLOCKED_TOTAL].weight)) >=
            tree->options.least_share)
            break;
        outline->pruned = true;
    }
    return node;
}

static void list_entries(struct outline *outline)
{
    const struct hl_tree_node *nodes = outline->tree->nodes.at;
    HL_VECTOR(struct entry) waiting = {};

    HL_PUSH(waiting, (struct entry){.node = shown_from(outline, nodes[0].first_child),
                                    .parent = HL_NONE,
                                    .is_first = true});
    while (waiting.count) {
        struct entry entry = waiting.at[--waiting.count];
        if (entry.node == HL_NONE)
            continue;
        hl_id sibling = shown_from(outline, nodes[entry.node].next_sibling),
              id = outline->entries.count;
        entry.is_last = sibling == HL_NONE;
        HL_PUSH(outline->entries, entry);
        outline->deepest = HL_MAX(outline->deepest, entry.depth);
        HL_PUSH(waiting,
                (struct entry){.node = sibling, .parent = entry.parent, .depth = entry.depth});
        hl_id child = shown_from(outline, nodes[entry.node].first_child);
        if (entry.depth + 1 == outline->view->depth)
            outline->cut_off |= child != HL_NONE;
        else
            HL_PUSH(waiting,
                    (struct entry){
                        .node = child, .parent = id, .depth = entry.depth + 1, .is_first = true});
    }
    free(waiting.at);
}

static json_t *make_record(size_t index, const void *context)
{
    const struct outline *outline = context;
    const struct hl_model *model = outline->tree->model;
    struct entry entry = index == HL_HEADER_ROW ? (struct entry){} : outline->entries.at[index];
    const struct hl_tree_node *node = &outline->tree->nodes.at[entry.node];
    json_t *record = json_object();

    hl_json_count(record, "id", index);
    hl_json_set(record, "parent",
                entry.parent == HL_NONE ? json_null() : json_integer(entry.parent));
    hl_json_count(record, "depth", entry.depth);
    hl_json_function(record, model, node->function, outline->view->full_names);
    hl_json_cost(record, model, &node->cost);
    hl_json_spread(record, model, model->event, &node->cost.spread);
    return record;
}

/* Draws the branches to the left of the names. */
struct branches {
    HL_VECTOR(char) guides; /* the "| " and "  " of the levels above the current one */
    size_t *guides_below;   /* by entry: how many of those its children get */
    size_t room;
    bool flat_chains; /* an only child stands right under its parent */
};

static void add_name(struct hl_grid *grid, struct branches *branches, const struct outline *outline,
                     const struct entry *entry, const char *name)
{
    bool chained = entry->parent == HL_NONE ||
                   (branches->flat_chains && entry->depth > 1 && entry->is_first && entry->is_last);
    size_t length = entry->parent == HL_NONE ? 0 : branches->guides_below[entry->parent];
    size_t hidden = length / branches->room * branches->room;

    /* Past the room there is, the indentation starts again, behind the number of levels lost. */
    struct hl_figure mark = hidden ? hl_figure_of("[%zu]", hidden / STEP) : (struct hl_figure){""};

    HL_RESERVE(branches->guides, length + STEP);
    hl_grid_cell(grid, entry->depth ? HL_PLAIN : HL_BOLD, "%s%.*s%s%s", mark.text,
                 (int)(length - hidden), branches->guides.at + hidden,
                 chained          ? ""
                 : entry->is_last ? "`-"
                                  : "|-",
                 name);
    memcpy(branches->guides.at + length, entry->is_last ? "  " : "| ", STEP);
    branches->guides_below[entry - outline->entries.at] = chained ? length : length + STEP;
}

static void add_figures(struct hl_grid *grid, const struct hl_tree *tree,
                        const struct hl_cost *cost)
{
    const struct hl_model *model = tree->model;

    hl_share_cell(grid, hl_share_of(model, HL_TOTAL, cost->of[HL_TOTAL].weight));
    hl_weight_cell(grid, model, HL_TOTAL, cost->of[HL_TOTAL].weight);
    hl_spread_cells(grid, model, hl_rank_scale(model, HL_TOTAL), &cost->spread);
    if (!tree->options.bottom_up)
        hl_weight_cell(grid, model, HL_SELF, cost->of[HL_SELF].weight);
    if (model->blocked_hits)
        hl_weight_cell(grid, model, HL_BLOCKED_TOTAL, cost->of[HL_BLOCKED_TOTAL].weight);
}

static void add_columns(struct hl_grid *grid, const struct hl_tree *tree)
{
    hl_grid_column(grid, HL_FIT_RIGHT, "share");
    hl_grid_column(grid, HL_FIT_RIGHT, tree->options.bottom_up ? "self" : "total");
    hl_spread_columns(grid, tree->model);
    if (!tree->options.bottom_up) {
        hl_grid_column(grid, HL_FIT_RIGHT, "self");
        hl_grid_optional_if(grid, tree->model->ranks.count > 1);
    }
    if (tree->model->blocked_hits)
        hl_grid_column(grid, HL_FIT_RIGHT, "blocked");
    hl_grid_column(grid, HL_FIT_TREE,
                   tree->options.bottom_up ? "function, then its callers" : "function");
}

static void print_text(FILE *stream, const struct outline *outline)
{
    const struct hl_tree *tree = outline->tree;
    struct hl_terminal out = hl_terminal_for_names(stream, outline->view->full_names);
    struct hl_labels labels = hl_labels_of(tree->model, outline->view->full_names);
    struct hl_grid grid = {};

    int room =
        out.width - FIGURES_WIDTH - NAME_WIDTH - (tree->model->ranks.count > 1 ? SPREAD_WIDTH : 0);
    struct branches branches = {
        .guides_below = xcalloc(outline->entries.count, sizeof *branches.guides_below),
        .room = (size_t)HL_MIN(HL_MAX(room, (int)LEAST_INDENT), (int)MOST_INDENT) / STEP * STEP};
    branches.flat_chains = STEP * outline->deepest > branches.room;

    hl_print_heading(&out, tree->model, tree->options.bottom_up ? "Bottom-up tree" : "Call tree");
    hl_end_line(&out);
    if (!outline->entries.count && !outline->pruned)
        hl_print_note(&out, "No samples.");
    add_columns(&grid, tree);
    HL_EACH(entry, outline->entries) {
        const struct hl_tree_node *node = &tree->nodes.at[entry->node];
        add_figures(&grid, tree, &node->cost);
        add_name(&grid, &branches, outline, entry,
                 node->function == HL_NONE ? unknown_callers
                                           : hl_function_label(&labels, node->function));
    }
    hl_grid_print(&grid, &out);
    if (branches.flat_chains)
        hl_print_note(&out, "A name right under another is its only large %s.",
                      tree->options.bottom_up ? "caller" : "callee");
    if (outline->pruned)
        hl_print_note(&out, "Calls under %g%% are left out; see --min-share.",
                      100 * tree->options.least_share);
    if (outline->cut_off)
        hl_print_note(&out, "Only %s shown; --depth 0 shows all.",
                      hl_show_counted(outline->view->depth, "level").text);
    hl_print_footnotes(&out, &labels, false);
    hl_labels_free(&labels);
    free(branches.guides_below);
    free(branches.guides.at);
}

void hl_print_tree(FILE *stream, const struct hl_tree *tree, const struct hl_tree_view *view)
{
    struct outline outline = {.tree = tree, .view = view};

    list_entries(&outline);
    if (view->format == HL_AS_TEXT)
        print_text(stream, &outline);
    else
        hl_print_records(stream, view->format, hl_json_head(tree->model), outline.entries.count,
                         make_record, &outline);
    free(outline.entries.at);
}

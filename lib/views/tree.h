/* What `hotline tree` prints. */
#ifndef HL_VIEWS_TREE_H
#define HL_VIEWS_TREE_H

#include "analysis/tree.h"
#include "views/records.h"

struct hl_tree_view {
    size_t depth; /* the most levels; 0 for all */
    bool full_names;
    enum hl_view_format format;
};

/* Leaves out the nodes below the tree's least share. */
void hl_print_tree(FILE *stream, const struct hl_tree *tree, const struct hl_tree_view *view);

#endif

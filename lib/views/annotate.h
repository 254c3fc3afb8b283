/* A function's source and assembly, with the time of each line and instruction. */
#ifndef HL_VIEWS_ANNOTATE_H
#define HL_VIEWS_ANNOTATE_H

#include "analysis/annotation.h"
#include "views/terminal.h"

enum hl_listings { HL_LIST_BOTH, HL_LIST_SOURCE, HL_LIST_ASSEMBLY };

/* Unless ALL is set, a long function is cut down to its hot parts. */
void hl_print_annotation(struct hl_terminal *out, const struct hl_model *model,
                         const struct hl_annotation *annotation, enum hl_listings listings,
                         bool all);

#endif

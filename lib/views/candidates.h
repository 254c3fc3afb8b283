#ifndef HL_VIEWS_CANDIDATES_H
#define HL_VIEWS_CANDIDATES_H

#include "analysis/find.h"
#include "views/terminal.h"

/* Lists the hottest of MATCHES, each under a name that picks it alone. */
void hl_print_candidates(struct hl_terminal *out, const struct hl_model *model,
                         const struct hl_matches *matches);

#endif

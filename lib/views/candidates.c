#include "views/candidates.h"

#include "analysis/cost.h"
#include "base/figures.h"

enum { MOST_LISTED = 20, SHARE_WIDTH = 8 };

void hl_print_candidates(struct hl_terminal *out, const struct hl_model *model,
                         const struct hl_matches *matches)
{
    out->width = HL_UNLIMITED_WIDTH; /* a name that was cut could not be pasted */
    for (size_t i = 0; i < HL_MIN(matches->count, (size_t)MOST_LISTED); i++) {
        double share = hl_share_of(model, HL_TOTAL, matches->at[i].total);
        char *name = hl_unique_name(model, matches->at[i].function);
        hl_print_fitted(out, hl_heat(share), hl_show_share(share).text, SHARE_WIDTH, HL_FIT_RIGHT);
        hl_print(out, HL_PLAIN, "  %s\n", name);
        free(name);
    }
    if (matches->count > MOST_LISTED)
        hl_print(out, HL_DIM, "%*s  and %zu more\n", SHARE_WIDTH, "", matches->count - MOST_LISTED);
}

/* Makes raw profiles stand on their own, and writes their pc_hits texts. */
#ifndef HL_VIEWS_RESOLVE_H
#define HL_VIEWS_RESOLVE_H

#include "symbols/symbols.h"

/* Up to this many profiles each get a copy of the symbols. More, in one folder, are left as they
 * are and share HL_SHARED_SYMBOLS_NAME. */
enum { HL_MOST_SELF_CONTAINED = 64 };

struct hl_resolve_target {
    const char *profile;
    const char *text; /* nullptr for X.txt beside X.hotline */
    bool live;        /* its process goes on using it, so only the text is written */
};

/* Looks each distinct address up once for all TARGETS. OPTIONS may be nullptr. A target that fails
 * does not hold up the others; ERROR names the first. */
bool hl_resolve_profiles(const struct hl_resolve_target *targets, size_t count,
                         const struct hl_symbol_options *options, struct hl_error *error);

/* The same for TARGET, and for up to NEIGHBOURS other ranks that ask at the socket on stdin. The
 * result is TARGET's alone. */
bool hl_resolve_with_neighbours(const struct hl_resolve_target *target, size_t neighbours,
                                const struct hl_symbol_options *options, struct hl_error *error);

#endif

/* Source files: finds them, tells whether they have changed, and saves their sampled parts. */
#ifndef HL_SYMBOLS_SOURCE_H
#define HL_SYMBOLS_SOURCE_H

#include "symbols/store.h"

/* Has payloads carry LINE of FILE and CONTEXT lines on either side, if the file that ran is here.
 * FILE may be nullptr. */
void hl_save_source(struct hl_symbols *symbols, const char *file, unsigned line, unsigned context);

#endif

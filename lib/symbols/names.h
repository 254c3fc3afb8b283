/* Turns the linker's names of C++, Rust and Fortran functions into the source's. */
#ifndef HL_SYMBOLS_NAMES_H
#define HL_SYMBOLS_NAMES_H

#include "base/intern.h"
#include "symbols/symbols.h"

/* The three names of a function, kept in STRINGS. LINKAGE_NAME is a symbol, and SOURCE_NAME is the
 * qualified name in the debug info; either may be nullptr, but not both. A clone, a cold part and
 * the body of an OpenMP construct get the names of the function that they came from. */
struct hl_function hl_name_function(struct hl_strings *strings, const char *linkage_name,
                                    const char *source_name);

#endif

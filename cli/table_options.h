/* Options that report, tree, callers and diff word alike. Each takes its target. */
#ifndef HL_CLI_TABLE_OPTIONS_H
#define HL_CLI_TABLE_OPTIONS_H

#include "cli/options.h"
#include "views/records.h"

#define HL_FORMAT_OPTION(format)                                                                   \
    {"format",       'f',   HL_VIEW_FORMATS, "for people, or for programs (default: text)",        \
     hl_take_choice, format}

#define HL_LIMIT_OPTION(limit)                                                                     \
    {"limit",       'n',  "N", "at most N rows, or all for 0 (default: 20 as text, else all)",     \
     hl_take_count, limit}

#define HL_FULL_NAMES_OPTION(flag)                                                                 \
    {"full-names", 0,   nullptr, "keep namespaces, templates and arguments, and cut nothing",      \
     hl_take_flag, flag}

#define HL_INTERNALS_OPTION(flag)                                                                  \
    {"internals",  0,   nullptr, "show the insides of MPI, OpenMP and locks, not just the call",   \
     hl_take_flag, flag}

#endif

/* Finds a function by what the user typed. */
#ifndef HL_ANALYSIS_FIND_H
#define HL_ANALYSIS_FIND_H

#include "analysis/model.h"

struct hl_match {
    hl_id function;
    uint64_t total; /* on the CPU, with its callees */
};

struct hl_matches {
    struct hl_match *at; /* to be freed */
    size_t count, capacity;
};

/* Of the functions on sampled stacks, those that match TEXT best, hottest first. A whole name
 * (full, short or the linker's) beats its last parts ("compute" for "ns::Pair::compute"), which
 * beat any part; the right case beats the wrong one. TEXT may end in @FILE, @FILE:LINE or @MODULE,
 * to tell namesakes apart. */
struct hl_matches hl_find_function(const struct hl_model *model, const char *text);

/* The shortest name by which hl_find_function finds FUNCTION alone, and which still reads well:
 * "PairLJCut::compute", "helper@io.c". The caller frees it. */
char *hl_unique_name(const struct hl_model *model, hl_id function);

#endif

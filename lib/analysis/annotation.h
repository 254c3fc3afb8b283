/* The time in one function, by source line and by instruction. */
#ifndef HL_ANALYSIS_ANNOTATION_H
#define HL_ANALYSIS_ANNOTATION_H

#include "analysis/model.h"

/* Weights on the CPU. Total includes what is called or inlined there, and a recursion once. */
struct hl_self_and_total {
    uint64_t self, total;
};

struct hl_annotated_line {
    const char *file;
    unsigned number;
    struct hl_self_and_total cost;
};

/* An instruction where samples stopped, or the last byte of a call. */
struct hl_annotated_address {
    uint64_t address;
    struct hl_self_and_total cost;
};

/* A machine-code function that is the function, or that has a copy of it inlined. */
struct hl_annotated_code {
    uint64_t start; /* 0 for code whose bounds are unknown */
    hl_id function;
    uint64_t weight;
    HL_VECTOR(struct hl_annotated_address) addresses; /* in order */
};

struct hl_annotation {
    hl_id function;
    struct hl_self_and_total cost;
    uint64_t hits;                             /* behind the total */
    HL_VECTOR(struct hl_annotated_line) lines; /* by file, the function's own first, and number */
    HL_VECTOR(struct hl_annotated_code) codes; /* hottest first */
};

struct hl_annotation hl_annotate(const struct hl_model *model, hl_id function);
void hl_annotation_free(struct hl_annotation *annotation);

#endif

/* "Did you mean ...?" */
#ifndef HL_CLI_SUGGEST_H
#define HL_CLI_SUGGEST_H

#include <stddef.h>

/* Set TYPED and zero the rest. BEST stays nullptr until a word comes near enough. */
struct hl_suggestion {
    const char *typed;
    const char *best;
    size_t edits;
};

/* WORD must outlive the suggestion. */
void hl_suggestion_consider(struct hl_suggestion *suggestion, const char *word);

#endif

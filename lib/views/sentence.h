/* A paragraph that is put together from parts before it is wrapped. A zeroed one is empty. */
#ifndef HL_VIEWS_SENTENCE_H
#define HL_VIEWS_SENTENCE_H

#include "views/terminal.h"

struct hl_sentence {
    char *text;
};

[[gnu::format(printf, 2, 3)]]
void hl_sentence_add(struct hl_sentence *sentence, const char *format, ...);

/* Adds SEPARATOR first, unless the sentence is empty. */
[[gnu::format(printf, 3, 4)]]
void hl_sentence_join(struct hl_sentence *sentence, const char *separator, const char *format, ...);

/* As hl_print_wrapped, unless the sentence is empty. Leaves it empty. */
void hl_sentence_print(struct hl_sentence *sentence, struct hl_terminal *out, enum hl_style style);

#endif

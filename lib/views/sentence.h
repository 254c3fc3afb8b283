/* A paragraph that is put together from parts before it is wrapped. A zeroed one is empty. */
#ifndef HL_VIEWS_SENTENCE_H
#define HL_VIEWS_SENTENCE_H

#include "views/terminal.h"

struct hl_sentence {
    char *text;
};

void hl_sentence_add(struct hl_sentence *sentence, const char *format, ...) HL_PRINTS(2);

/* Adds SEPARATOR first, unless the sentence is empty. */
void hl_sentence_join(struct hl_sentence *sentence, const char *separator, const char *format, ...)
    HL_PRINTS(3);

/* As hl_print_wrapped, unless the sentence is empty. Leaves it empty. */
void hl_sentence_print(struct hl_sentence *sentence, struct hl_terminal *out, enum hl_style style);

#endif

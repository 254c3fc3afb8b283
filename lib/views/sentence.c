#include "views/sentence.h"

#include <libiberty/libiberty.h>
#include <stdlib.h>

static void append(struct hl_sentence *sentence, const char *separator, char *part)
{
    if (sentence->text) {
        sentence->text = reconcat(sentence->text, sentence->text, separator, part, nullptr);
        free(part);
    } else {
        sentence->text = part;
    }
}

void hl_sentence_add(struct hl_sentence *sentence, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    append(sentence, "", xvasprintf(format, arguments));
    va_end(arguments);
}

void hl_sentence_join(struct hl_sentence *sentence, const char *separator, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    append(sentence, separator, xvasprintf(format, arguments));
    va_end(arguments);
}

void hl_sentence_print(struct hl_sentence *sentence, struct hl_terminal *out, enum hl_style style)
{
    if (sentence->text)
        hl_print_wrapped(out, style, "%s", sentence->text);
    free(sentence->text);
    sentence->text = nullptr;
}

#include "live/phrases.h"

#include "analysis/source_text.h"
#include "live/places.h"

#include <libiberty/libiberty.h>
#include <stdarg.h>
#include <stdio.h>

enum { MOST_RANGES = 12 };

struct hl_phrase hl_phrase_of(const char *format, ...)
{
    struct hl_phrase phrase;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

struct hl_phrase hl_name_numbered(const char *noun, const hl_numbers *numbers)
{
    char *text = hl_noun_with_numbers(noun, numbers, MOST_RANGES);
    struct hl_phrase phrase = hl_phrase_of("%s", text);

    free(text);
    return phrase;
}

struct hl_phrase hl_name_line(const struct hl_model *model, hl_id line)
{
    const struct hl_line *known = &model->lines.at[line];

    if (!known->file || !known->number)
        return (struct hl_phrase){""};
    return hl_phrase_of("%s:%u", lbasename(known->file), known->number);
}

struct hl_phrase hl_name_place(const struct hl_model *model, const struct hl_look *look)
{
    hl_id own = hl_user_place_of(model, look->stack).line;
    const char *function = model->functions.at[model->lines.at[own].function].short_name;
    struct hl_phrase line = hl_name_line(model, own);

    return *line.text ? hl_phrase_of("%s (%s)", function, line.text) : hl_phrase_of("%s", function);
}

const char *hl_name_call(const struct hl_model *model, const struct hl_look *look)
{
    hl_id call = look->activity == HL_ACTIVITY_WORK ? hl_user_place_of(model, look->stack).call
                                                    : hl_stack_call(model, look->stack);

    return call == HL_NONE ? nullptr : model->functions.at[call].short_name;
}

const char *hl_source_text(const struct hl_model *model, hl_id line)
{
    const struct hl_line *known = &model->lines.at[line];
    hl_id module = model->functions.at[known->function].module;

    return hl_trusted_source(model, module, known->file, known->number);
}

const char *hl_name_program(const struct hl_process *process)
{
    const char *path = process->notes[HL_NOTE_EXECUTABLE].at;

    return path ? lbasename(path) : "the program";
}

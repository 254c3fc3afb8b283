/* The takers that cli/options.h declares: from what was typed to a value. */
#include "cli/options.h"
#include "cli/suggest.h"
#include "settings/parse.h"

#include <ctype.h>
#include <errno.h>
#include <libiberty/libiberty.h>
#include <math.h>
#include <string.h>

bool hl_take_flag(const struct hl_option *option, const char *, struct hl_error *)
{
    *(bool *)option->target = true;
    return true;
}

bool hl_take_text(const struct hl_option *option, const char *text, struct hl_error *error)
{
    *(const char **)option->target = text;
    return *text || hl_fail(error, "the value is empty");
}

/* People type "--by Functions" too. */
static bool names_choice(const char *text, const char *choice)
{
    size_t length = strlen(choice);

    return strncasecmp(text, choice, length) == 0 &&
           (!text[length] || strcasecmp(text + length, "s") == 0);
}

bool hl_take_choice(const struct hl_option *option, const char *text, struct hl_error *error)
{
    struct hl_suggestion suggestion = {.typed = text};
    char *choices = xstrdup(option->value), *rest = choices, *choice;
    int position = 0;

    for (; (choice = strsep(&rest, "|")) && !names_choice(text, choice); position++)
        hl_suggestion_consider(&suggestion, choice);
    bool found = choice != nullptr;
    if (found)
        *(int *)option->target = position;
    else if (suggestion.best)
        hl_fail(error, "unknown value '%s'; did you mean '%s'?", text, suggestion.best);
    else
        hl_fail(error, "'%s' is not one of %s", text, option->value);
    free(choices);
    return found;
}

bool hl_take_count(const struct hl_option *option, const char *text, struct hl_error *error)
{
    char *end;

    errno = 0;
    *(size_t *)option->target = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end)
        return hl_fail(error, "'%s' is not a whole number of 0 or more", text);
    return !errno || hl_fail(error, "'%s' is too large", text);
}

bool hl_take_percent(const struct hl_option *option, const char *text, struct hl_error *error)
{
    char *end;
    double percent = strtod(text, &end);
    const char *unit = end + strspn(end, " ");

    if (end == text || (*unit && strcmp(unit, "%") != 0) || !isfinite(percent) || percent < 0)
        return hl_fail(error, "'%s' is not a percentage of 0 or more", text);
    *(double *)option->target = percent / 100;
    return true;
}

bool hl_take_duration(const struct hl_option *option, const char *text, struct hl_error *error)
{
    const char *cause = hl_parse_duration(text, option->target);

    return !cause || hl_fail(error, "'%s': %s", text, cause);
}

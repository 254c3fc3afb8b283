#include "base/text.h"

#include <string.h>

bool hl_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool hl_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

static bool matches_one_of(const char *text, const char *list, bool whole)
{
    for (const char *word = list; *text && (word = strchr(word, *text)); word++) {
        size_t length = 0;
        while (word[length] > ' ' && word[length] == text[length])
            length++;
        if ((word == list || word[-1] == ' ') && length && word[length] <= ' ' &&
            (!whole || !text[length]))
            return true;
    }
    return false;
}

bool hl_is_one_of(const char *text, const char *list)
{
    return matches_one_of(text, list, true);
}

bool hl_starts_with_one_of(const char *text, const char *list)
{
    return matches_one_of(text, list, false);
}

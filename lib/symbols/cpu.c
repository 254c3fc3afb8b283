#include "symbols/cpu.h"

#include <elf.h>
#include <string.h>

const struct hl_cpu *hl_cpu_of(unsigned machine)
{
    return machine == EM_X86_64 ? &hl_x86_64 : machine == EM_AARCH64 ? &hl_aarch64 : NULL;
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

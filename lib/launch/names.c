#include "launch/names.h"

#include "format/profile.h"

#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <libiberty/libiberty.h>
#include <limits.h>
#include <string.h>

enum { LONGEST_NAME = 48 };

hl_names hl_names_in(const char *path, const char *pattern)
{
    hl_names names = {};
    DIR *folder = opendir(path);

    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (fnmatch(pattern, entry->d_name, FNM_PERIOD | FNM_EXTMATCH) == 0)
            HL_PUSH(names, xstrdup(entry->d_name));
    closedir(folder);
    return names;
}

void hl_names_free(hl_names *names)
{
    HL_EACH(name, *names)
        free(*name);
    free(names->at);
}

char *hl_profile_of_rank(const char *path, uint32_t rank)
{
    return xasprintf("%s/pc_hits_%u" HL_PROFILE_SUFFIX, path, rank);
}

char *hl_numbered_name(const char *stem, unsigned number)
{
    return xasprintf("%s-%03u", stem, number);
}

unsigned hl_highest_number(const char *parent, const char *stem)
{
    char *pattern = concat(stem, "-+([0-9])", nullptr);
    hl_names names = hl_names_in(parent, pattern);
    unsigned highest = 0;

    HL_EACH(name, names) {
        unsigned long number = strtoul(*name + strlen(stem) + 1, nullptr, 10);
        if (number > highest && number < INT_MAX)
            highest = (unsigned)number;
    }
    hl_names_free(&names);
    free(pattern);
    return highest;
}

char *hl_stem_for(const char *program)
{
    char *stem = xasprintf("hotline-%.*s", LONGEST_NAME, lbasename(program));

    for (char *letter = stem; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && !strchr("-.+", *letter))
            *letter = '_';
    return stem;
}

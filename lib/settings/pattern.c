#include "settings/pattern.h"

#include <limits.h>
#include <string.h>

/* What a name leaves free for a pid, a suffix and the marks of a temporary file. */
enum { MAX_WIDTH = 20, NAME_RESERVE = 55, FOLDER_RESERVE = 1024 };

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Expands what follows a percent sign. Returns its letter, or 0 if it is none of ours. */
static char expand_field(const char **pattern, const struct hl_pattern_values *values,
                         struct hl_buffer *path)
{
    bool zero_padded = **pattern == '0';
    int width = 0;

    while (**pattern >= '0' && **pattern <= '9' && width <= MAX_WIDTH)
        width = width * 10 + *(*pattern)++ - '0';
    char letter = *(*pattern)++;
    if (width > MAX_WIDTH)
        return 0;
    if (letter == 'd' || letter == 'p')
        hl_buffer_print(path, zero_padded ? "%0*u" : "%*u", width,
                        letter == 'd' ? values->rank : values->pid);
    else if (!width && (letter == 'h' || letter == '%'))
        hl_buffer_print(path, "%s", letter == 'h' ? values->host : "%");
    else
        return 0;
    return letter;
}

static bool expand(const char *pattern, const struct hl_pattern_values *values,
                   struct hl_buffer *path, bool *has_rank)
{
    *has_rank = false;
    while (*pattern) {
        if (*pattern++ != '%') {
            hl_buffer_add(path, pattern - 1, 1);
            continue;
        }
        char letter = expand_field(&pattern, values, path);
        if (!letter)
            return false;
        *has_rank |= letter == 'd';
    }
    return true;
}

const char *hl_check_pattern(const char *pattern)
{
    char text[PATH_MAX - FOLDER_RESERVE];
    struct hl_buffer path = HL_BUFFER(text);
    bool has_rank;

    if (!expand(pattern, &(struct hl_pattern_values){.host = "host"}, &path, &has_rank))
        return "only %d (also as %04d), %p, %h and %% may follow a percent sign";
    const char *name = last_part(text);
    if (path.overflowed || strlen(name) > NAME_MAX - NAME_RESERVE)
        return "it is too long";
    if (!*name || !strcmp(name, ".") || !strcmp(name, ".."))
        return "it names no file";
    return NULL;
}

void hl_expand_pattern(const char *pattern, const struct hl_pattern_values *values,
                       struct hl_buffer *path)
{
    char text[PATH_MAX], tag[16] = "";
    struct hl_buffer plain = HL_BUFFER(text);
    bool has_rank;

    expand(pattern, values, &plain, &has_rank);
    if (values->several_ranks && !has_rank)
        hl_print_to(tag, sizeof tag, "_%u", values->rank);
    hl_tagged_path(text, tag, path);
    path->overflowed |= plain.overflowed;
}

void hl_tagged_path(const char *text_path, const char *tag, struct hl_buffer *path)
{
    const char *name = last_part(text_path), *extension = strrchr(name, '.');

    /* In "hits.3" the number is a rank, not an extension. */
    if (!extension || extension == name || (extension[1] >= '0' && extension[1] <= '9'))
        extension = name + strlen(name);
    hl_buffer_print(path, "%.*s%s%s", (int)(extension - text_path), text_path, tag, extension);
}

void hl_sibling_path(const char *text_path, const char *suffix, struct hl_buffer *path)
{
    const char *name = last_part(text_path), *extension = strrchr(name, '.');

    if (!extension || extension == name || strcmp(extension, ".txt") != 0)
        extension = name + strlen(name);
    hl_buffer_print(path, "%.*s%s", (int)(extension - text_path), text_path, suffix);
}

#include "analysis/load/filters.h"

#include "base/text.h"
#include "settings/parse.h"

#include <fnmatch.h>
#include <libiberty/libiberty.h>
#include <string.h>

typedef bool item_test(const char *item, const void *subject);

/* Names may hold spaces and even commas, so the whole of LIST is tried first. */
static bool some_item(const char *list, item_test *test, const void *subject)
{
    char *copy = xstrdup(list), *rest = copy;
    bool found = test(list, subject);

    for (char *item; !found && (item = strsep(&rest, ","));) {
        struct hl_word word = hl_word_of(item);
        item += word.start - item;
        item[word.length] = '\0';
        found = word.length && test(item, subject);
    }
    free(copy);
    return found;
}

static bool matches(const char *pattern, const char *name)
{
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, FNM_NOESCAPE) == 0;
}

static bool names_thread(const char *item, const void *subject)
{
    const struct hl_thread *thread = subject;

    if (!hl_check_ranks(item))
        return hl_ranks_contain(item, thread->number);
    return matches(item, thread->name) || (thread->number == 0 && strcmp(item, "main") == 0);
}

/* "b/c" names a/b/c too. */
static bool names_region(const char *item, const void *subject)
{
    const struct hl_region *region = subject;
    size_t length = strlen(item), path_length = strlen(region->path);
    size_t name_length = strlen(region->name);

    return matches(item, region->name) || matches(item, region->path) ||
           (name_length < length && length < path_length && hl_ends_with(region->path, item) &&
            region->path[path_length - length - 1] == '/');
}

bool hl_thread_passes(const struct hl_filters *filters, const struct hl_thread *thread)
{
    return !filters->thread || some_item(filters->thread, names_thread, thread);
}

bool hl_region_is_named(const struct hl_filters *filters, const struct hl_region *region)
{
    return filters->region && some_item(filters->region, names_region, region);
}

void hl_filter_window(const struct hl_filters *filters, uint64_t *from_at, uint64_t *to_at)
{
    *from_at = 0;
    *to_at = UINT64_MAX;
    if (filters->from)
        hl_parse_duration(filters->from, from_at);
    if (filters->to)
        hl_parse_duration(filters->to, to_at);
}

static const char *check_duration(const char *text)
{
    uint64_t nanoseconds;

    return hl_parse_duration(text, &nanoseconds);
}

static bool check(const char *option, const char *text, const char *(*find_cause)(const char *),
                  struct hl_error *error)
{
    const char *cause = text ? find_cause(text) : nullptr;

    return !cause || hl_fail(error, "--%s %s: %s", option, text, cause);
}

bool hl_check_filters(const struct hl_filters *filters, struct hl_error *error)
{
    uint64_t from_at, to_at;

    if (!check("rank", filters->rank, hl_check_ranks, error) ||
        !check("from", filters->from, check_duration, error) ||
        !check("to", filters->to, check_duration, error))
        return false;
    hl_filter_window(filters, &from_at, &to_at);
    return from_at < to_at ||
           hl_fail(error, "--to %s is not after --from %s", filters->to ? filters->to : "the end",
                   filters->from ? filters->from : "0");
}

#include "analysis/find.h"

#include "analysis/table.h"

#include <libiberty/libiberty.h>
#include <string.h>

/* Later is better. */
enum fit { NO_FIT, ANY_PART, LAST_PARTS, WHOLE };

struct query {
    const char *name;
    const char *place; /* what follows the @, or nullptr */
};

static enum fit fit_of(const char *name, const char *text, bool any_case)
{
    int (*compare)(const char *, const char *) = any_case ? strcasecmp : strcmp;
    size_t name_length = strlen(name), length = strlen(text);

    if (length > name_length)
        return NO_FIT;
    const char *tail = name + name_length - length;
    if (compare(tail, text) == 0 && (tail == name || tail[-1] == ':' || tail[-1] == '.'))
        return tail == name ? WHOLE : LAST_PARTS;
    return (any_case ? strcasestr(name, text) : strstr(name, text)) ? ANY_PART : NO_FIT;
}

/* 0 if FUNCTION does not match; else higher is better. */
static int score_name(const struct hl_model_function *function, const char *text)
{
    const char *names[] = {function->name, function->short_name, function->linkage_name};
    int best = 0;

    for (size_t i = 0; i < HL_COUNT_OF(names); i++)
        for (int any_case = 0; any_case < 2; any_case++) {
            enum fit fit = fit_of(names[i], text, any_case);
            /* A part of the function's own name beats one of its arguments' types. */
            bool in_short_name = fit > ANY_PART || names[i] == function->short_name;
            if (fit != NO_FIT)
                best = HL_MAX(best, 4 * (int)fit + 2 * in_short_name + !any_case);
        }
    return best;
}

/* Whether PLACE is PATH, or its last parts. */
static bool names_path(const char *place, size_t length, const char *path)
{
    size_t path_length = path ? strlen(path) : 0;

    if (!length || length > path_length)
        return false;
    const char *tail = path + path_length - length;
    return memcmp(tail, place, length) == 0 && (tail == path || tail[-1] == '/');
}

static bool is_at(const struct hl_model *model, const struct hl_model_function *function,
                  const char *place)
{
    const struct hl_module *module = &model->modules.at[function->module];
    const char *colon = strrchr(place, ':');

    return names_path(place, strlen(place), module->path) ||
           names_path(place, strlen(place), function->file) ||
           (colon && names_path(place, (size_t)(colon - place), function->file) &&
            strtoul(colon + 1, nullptr, 10) == function->line);
}

static int score(const struct hl_model *model, hl_id id, struct query query)
{
    const struct hl_model_function *function = &model->functions.at[id];

    return query.place && !is_at(model, function, query.place) ? 0
                                                               : score_name(function, query.name);
}

/* The functions of TABLE that match QUERY best. */
static struct hl_matches best_matches(const struct hl_table *table, struct query query)
{
    struct hl_matches matches = {};
    int best = 1;

    HL_EACH(row, table->rows) {
        int points = score(table->model, row->function, query);
        if (points > best) {
            best = points;
            matches.count = 0;
        }
        if (points == best)
            HL_PUSH(matches, (struct hl_match){row->function, row->cost.of[HL_TOTAL].weight});
    }
    return matches;
}

/* "memcpy@plt" is a name, so TEXT is split only if it matches nothing as it is. */
static struct hl_matches search(const struct hl_table *table, const char *text)
{
    char *name = xstrdup(text);
    struct query query = {.name = name};
    struct hl_matches matches = best_matches(table, query);

    for (char *at = name; !matches.count && (at = strchr(at, '@')); *at++ = '@') {
        *at = '\0';
        query.place = at + 1;
        matches = best_matches(table, query);
    }
    free(name);
    return matches;
}

static int best_score(const struct hl_model *model, const struct hl_matches *matches,
                      const char *text)
{
    return matches->count ? 1 + score_name(&model->functions.at[matches->at[0].function], text) : 0;
}

static struct hl_table function_table(const struct hl_model *model, bool internals)
{
    return hl_table_of(model,
                       (struct hl_table_options){.by = HL_BY_FUNCTION, .internals = internals});
}

static int compare_matches(const void *a, const void *b)
{
    return HL_COMPARE(((const struct hl_match *)b)->total, ((const struct hl_match *)a)->total);
}

struct hl_matches hl_find_function(const struct hl_model *model, const char *text)
{
    struct hl_matches found[2];

    /* The insides of runtimes are offered only if they match better than what the views show. */
    for (int internals = 0; internals < 2; internals++) {
        struct hl_table table = function_table(model, internals);
        found[internals] = search(&table, text);
        free(table.rows.at);
    }
    bool inside = best_score(model, &found[true], text) > best_score(model, &found[false], text);
    free(found[!inside].at);
    HL_SORT(found[inside], compare_matches);
    return found[inside];
}

/* "Pair::compute" for "ns::Pair::compute". */
static const char *last_two_parts(const char *name)
{
    const char *last = name, *before = name;

    for (const char *next; (next = strstr(last, "::")); last = next + 2)
        before = last;
    return before;
}

static bool has_rival(const struct hl_model *model, hl_id function, struct query query)
{
    int own = score(model, function, query);

    for (hl_id other = 0; other < model->functions.count; other++)
        if (other != function && score(model, other, query) >= own)
            return true;
    return false;
}

char *hl_unique_name(const struct hl_model *model, hl_id id)
{
    const struct hl_model_function *function = &model->functions.at[id];
    const char *file = function->file ? lbasename(function->file) : nullptr;
    const char *module = model->modules.at[function->module].name;
    const char *brief = last_two_parts(function->short_name);
    char *line = file ? xasprintf("%s:%u", file, function->line) : nullptr;
    const struct query ways[] = {
        {brief, nullptr},
        {function->short_name, nullptr},
        {strpbrk(function->name, "(<") ? brief : function->name,
         nullptr}, /* Fortran's module::name */
        {brief, file},
        {brief, module},
        {brief, line},
        {function->name, nullptr},
        {function->name, file},
        {function->name, function->file},
        {function->name, module},
    };
    size_t way = 0;

    while (way + 1 < HL_COUNT_OF(ways) && has_rival(model, id, ways[way]))
        way++;
    char *name = concat(ways[way].name, ways[way].place ? "@" : nullptr, ways[way].place, nullptr);
    free(line);
    return name;
}

#include "views/labels.h"

#include "base/text.h"

#include <libiberty/libiberty.h>
#include <string.h>

enum { LONGEST_OVERLOAD = 60 };

/* The length of "ns::" in "ns::Class::method"; 0 in "Class::method", which would lose too much. */
static size_t namespace_length(const char *name)
{
    const char *end = strstr(name, "::");

    if (!end || !strstr(end + 2, "::") || hl_starts_with(name, "std::") ||
        hl_starts_with(name, "__gnu_cxx::"))
        return 0;
    return (size_t)(end - name) + 2;
}

/* By Boyer and Moore's majority vote, among the functions that have a namespace. */
static const char *usual_namespace(struct hl_labels *labels)
{
    const char *leader = nullptr;
    size_t leader_length = 0, lead = 0;

    HL_EACH(function, labels->model->functions) {
        size_t length = namespace_length(function->short_name);
        if (!length)
            continue;
        if (!lead) {
            leader = function->short_name;
            leader_length = length;
        }
        if (strncmp(function->short_name, leader, leader_length) == 0)
            lead++;
        else
            lead--;
    }
    return lead > 2 ? hl_intern_bytes(&labels->strings, leader, leader_length) : nullptr;
}

static void find_overloads(struct hl_labels *labels)
{
    const struct hl_model *model = labels->model;
    struct hl_map first = {};

    for (hl_id id = 0; id < model->functions.count; id++) {
        uintptr_t name = (uintptr_t)model->functions.at[id].short_name;
        hl_id *namesake = hl_map_slot(&first, name, 0);
        if (*namesake == HL_NONE)
            *namesake = id;
        else if (model->functions.at[*namesake].name != model->functions.at[id].name)
            *hl_map_slot(&labels->overloaded, name, 0) = id;
    }
    hl_map_free(&first);
}

struct hl_terminal hl_terminal_for_names(FILE *stream, bool full_names)
{
    struct hl_terminal out = hl_terminal_on(stream);

    if (full_names)
        out.width = HL_UNLIMITED_WIDTH;
    return out;
}

struct hl_labels hl_labels_of(const struct hl_model *model, bool full_names)
{
    struct hl_labels labels = {.model = model, .full_names = full_names};

    labels.namespace = usual_namespace(&labels);
    find_overloads(&labels);
    return labels;
}

void hl_labels_free(struct hl_labels *labels)
{
    hl_map_free(&labels->overloaded);
    hl_strings_free(&labels->strings);
}

const char *hl_function_label(struct hl_labels *labels, hl_id id)
{
    if (id == HL_NONE)
        return "";
    const struct hl_model_function *function = &labels->model->functions.at[id];
    if (labels->full_names)
        return function->name;

    bool overloaded =
        hl_map_get(&labels->overloaded, (uintptr_t)function->short_name, 0) != HL_NONE;
    const char *name = overloaded && strlen(function->name) <= LONGEST_OVERLOAD
                           ? function->name
                           : function->short_name;
    if (!labels->namespace || !hl_starts_with(name, labels->namespace))
        return name;
    labels->namespace_omitted = true;
    return name + strlen(labels->namespace);
}

const char *hl_function_name(const struct hl_model *model, hl_id function, bool full)
{
    if (function == HL_NONE)
        return nullptr;
    return full ? model->functions.at[function].name : model->functions.at[function].short_name;
}

const char *hl_place_label(struct hl_labels *labels, const char *file, uint32_t line,
                           uint32_t last_line)
{
    if (!file)
        return "";
    if (last_line > line)
        return hl_intern_format(&labels->strings, "%s:%u-%u", lbasename(file), line, last_line);
    return line ? hl_intern_format(&labels->strings, "%s:%u", lbasename(file), line)
                : lbasename(file);
}

const char *hl_labels_note(struct hl_labels *labels)
{
    return labels->namespace_omitted
               ? hl_intern_format(&labels->strings, "Namespace %s omitted.", labels->namespace)
               : nullptr;
}

/* Which function of one run is which of another: hl_diff_keys, of analysis/diff.h. */
#include "analysis/diff.h"
#include "analysis/pairing.h"

#include <libiberty/libiberty.h>
#include <limits.h>
#include <string.h>

/* The full names of both runs. */
struct census {
    struct hl_strings names;
    HL_VECTOR(struct use {
        const char
            *files[2]; /* by run: the file of a function with this name, or nullptr for none */
        bool in_several_files;
    })
    uses;
};

static const char *file_name(const struct hl_model_function *function)
{
    return function->file ? lbasename(function->file) : "";
}

static struct use *use_of(struct census *census, const char *name)
{
    hl_id id = hl_intern_id(&census->names, name, strlen(name));

    if (id == census->uses.count)
        HL_PUSH(census->uses, (struct use){});
    return &census->uses.at[id];
}

static void count_names(struct census *census, const struct hl_model *model, bool is_other)
{
    HL_EACH(function, model->functions) {
        struct use *use = use_of(census, function->name);
        const char **file = &use->files[is_other];
        if (*file && **file && function->file && strcmp(*file, file_name(function)) != 0)
            use->in_several_files = true;
        if (!*file || function->file)
            *file = file_name(function);
    }
}

/* The module is no part of it, as the two programs often have different file names. */
static const char *key_by_name(struct census *census, const struct hl_model_function *function,
                               struct hl_strings *strings)
{
    const struct use *use = use_of(census, function->name);

    if (use->in_several_files)
        return hl_intern_format(strings, "%s@%s", function->name, file_name(function));
    /* A change of its parameters or template arguments leaves it the same function. */
    return hl_intern(strings, use->files[true] ? function->name : function->short_name);
}

/* Code without a name is known by its address, which only means something within one build. */
static const char *key_by_module(const struct hl_module *module, struct hl_strings *strings)
{
    const char *version = strstr(module->name, ".so");

    if (module->flags & HL_MODULE_EXECUTABLE)
        return hl_intern(strings, "+");
    return hl_intern_format(strings, "%.*s+", version ? (int)(version - module->name) : INT_MAX,
                            module->name);
}

const char **hl_diff_keys(const struct hl_model *model, const struct hl_model *other,
                          struct hl_strings *strings)
{
    const char **keys = xcalloc(model->functions.count, sizeof *keys);
    struct census census = {};

    count_names(&census, model, false);
    count_names(&census, other, true);
    for (hl_id id = 0; id < model->functions.count; id++) {
        const struct hl_model_function *function = &model->functions.at[id];
        const struct hl_module *module = &model->modules.at[function->module];
        keys[id] = function->named || hl_has_binary(other, module)
                       ? key_by_name(&census, function, strings)
                       : key_by_module(module, strings);
    }
    free(census.uses.at);
    hl_strings_free(&census.names);
    return keys;
}

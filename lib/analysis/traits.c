#include "analysis/traits.h"

#include "base/text.h"

#include <libiberty/libiberty.h>
#include <string.h>

struct name_cache {
    struct hl_map ids;
    HL_VECTOR(struct hl_name_traits) traits;
};

struct module_traits {
    enum hl_library library;
    bool holds_mpi, holds_openmp; /* if only linked in statically */
    bool users;
};

static struct hl_name_traits examine_name(struct hl_model *model, const char *name)
{
    char call[HL_MPI_CALL_SIZE];

    return (struct hl_name_traits){
        .mpi_call = hl_mpi_call_name(name, call) ? hl_intern(&model->strings, call) : nullptr,
        .lock_call = hl_intern(&model->strings, hl_lock_call_name(name)),
        .library = hl_library_of_function(name),
        .openmp_role = hl_openmp_role(name),
        .calls_back = hl_openmp_calls_back(name),
        .yields = hl_is_yield(name),
        .interposable = hl_is_interposable(name),
        .known = true,
    };
}

static struct hl_name_traits traits_of_name(struct hl_model *model, struct name_cache *cache,
                                            const char *name)
{
    if (!name)
        return (struct hl_name_traits){};
    hl_id *id = hl_map_slot(&cache->ids, (uintptr_t)name, 0);
    if (*id == HL_NONE) {
        *id = cache->traits.count;
        HL_PUSH(cache->traits, examine_name(model, name));
    }
    return cache->traits.at[*id];
}

static const char *real_function_name(const struct hl_location *location)
{
    const struct hl_function *function = location->frames[location->depth - 1].function;

    return function->named ? function->linkage_name : nullptr;
}

static hl_id folder_of(struct hl_strings *folders, const struct hl_module *module)
{
    return hl_intern_id(folders, module->path, strlen(module->path) - strlen(module->name));
}

static struct module_traits *examine_modules(const struct hl_model *model)
{
    struct module_traits *modules = xcalloc(model->modules.count, sizeof *modules);
    struct hl_strings folders = {};

    HL_EACH(module, model->modules)
        if (module->flags & HL_MODULE_EXECUTABLE)
            folder_of(&folders, module);
    size_t program_folders = folders.texts.count;
    HL_EACH(module, model->modules) {
        struct module_traits *traits = &modules[module - model->modules.at];
        bool is_program = module->flags & HL_MODULE_EXECUTABLE;
        traits->library = is_program ? HL_LIBRARY_OTHER : hl_library_of_module(module->name);
        traits->users = folder_of(&folders, module) < program_folders;
    }
    hl_strings_free(&folders);
    return modules;
}

/* Programs have functions like mpi_setup and omp_lock_all of their own. So such a name counts only
 * in a module that also shows a runtime's internals. */
static enum hl_library library_of(const struct hl_site_traits *site, const char *name,
                                  const struct module_traits *module)
{
    if (module->library != HL_LIBRARY_OTHER)
        return module->library;
    if (module->holds_mpi && site->own.mpi_call)
        return HL_LIBRARY_MPI;
    if (module->holds_openmp && name && hl_starts_with(name, "omp_"))
        return HL_LIBRARY_OPENMP;
    return site->own.library;
}

static const struct hl_location *location_of(const struct hl_model *model,
                                             const struct hl_site *site)
{
    return hl_symbols_locate(model->modules.at[site->module].symbols, site->address);
}

static void find_mpi_callers(const struct hl_model *model, const struct hl_site_traits *sites,
                             struct module_traits *modules)
{
    HL_EACH(stack, model->stacks) {
        if (stack->caller == HL_NONE || sites[stack->site].library != HL_LIBRARY_MPI)
            continue;
        hl_id caller = model->stacks.at[stack->caller].site;
        if (sites[stack->site].own.mpi_call || sites[caller].callee.mpi_call)
            modules[model->sites.at[caller].module].users = true;
    }
}

struct hl_site_traits *hl_find_site_traits(struct hl_model *model)
{
    struct hl_site_traits *sites = xcalloc(model->sites.count, sizeof *sites);
    struct module_traits *modules = examine_modules(model);
    struct name_cache names = {};

    HL_EACH(site, model->sites) {
        const struct hl_location *location = location_of(model, site);
        struct hl_site_traits *traits = &sites[site - model->sites.at];
        traits->own = traits_of_name(model, &names, real_function_name(location));
        traits->callee = traits_of_name(model, &names, location->callee);
        traits->spinning = location->spinning;
        modules[site->module].holds_mpi |= traits->own.library == HL_LIBRARY_MPI;
        modules[site->module].holds_openmp |= traits->own.library == HL_LIBRARY_OPENMP;
    }
    HL_EACH(site, model->sites) {
        struct hl_site_traits *traits = &sites[site - model->sites.at];
        traits->library = library_of(traits, real_function_name(location_of(model, site)),
                                     &modules[site->module]);
    }
    find_mpi_callers(model, sites, modules);
    HL_EACH(site, model->sites) {
        const struct module_traits *module = &modules[site->module];
        sites[site - model->sites.at].in_user_module =
            module->users && module->library == HL_LIBRARY_OTHER;
    }
    hl_map_free(&names.ids);
    free(names.traits.at);
    free(modules);
    return sites;
}

/* From sites to functions and lines. */
#include "analysis/load/loader.h"

struct namer {
    struct hl_model *model;
    struct hl_map functions, generated_functions, lines;
};

static hl_id add_function(struct hl_model *model, hl_id module, const struct hl_function *found)
{
    struct hl_model_function function = {
        .name = hl_intern(&model->strings, found->name),
        .short_name = hl_intern(&model->strings, found->short_name),
        .linkage_name = hl_intern(&model->strings, found->linkage_name),
        .file = hl_intern(&model->strings, found->file),
        .line = found->line,
        .module = module,
        .named = found->named,
    };

    HL_PUSH(model->functions, function);
    return model->functions.count - 1;
}

/* Each process's generated code is a module of its own, but a name means the same in all. */
static hl_id find_generated_function(struct namer *namer, hl_id module,
                                     const struct hl_function *found)
{
    const char *name = hl_intern(&namer->model->strings, found->name);
    hl_id *id = hl_map_slot(&namer->generated_functions, (uintptr_t)name, 0);

    if (*id == HL_NONE)
        *id = add_function(namer->model, module, found);
    return *id;
}

static hl_id find_function(struct namer *namer, hl_id module, const struct hl_function *found)
{
    hl_id *id = hl_map_slot(&namer->functions, (uintptr_t)found, module);

    if (*id == HL_NONE) {
        const struct hl_symbols *symbols = namer->model->modules.at[module].symbols;
        *id = hl_symbols_identity(symbols)->kind == HL_MODULE_IS_GENERATED
                  ? find_generated_function(namer, module, found)
                  : add_function(namer->model, module, found);
    }
    return *id;
}

static hl_id find_line(struct namer *namer, hl_id module, const struct hl_source_frame *frame)
{
    struct hl_model *model = namer->model;
    hl_id function = find_function(namer, module, frame->function);
    hl_id *id =
        hl_map_slot(&namer->lines, (uint64_t)function << 32 | frame->line, (uintptr_t)frame->file);

    if (*id == HL_NONE) {
        *id = model->lines.count;
        HL_PUSH(model->lines,
                (struct hl_line){function, frame->line, hl_intern(&model->strings, frame->file)});
    }
    return *id;
}

void hl_name_sites(struct hl_model *model)
{
    struct namer namer = {.model = model};

    HL_EACH(site, model->sites) {
        const struct hl_location *location =
            hl_symbols_locate(model->modules.at[site->module].symbols, site->address);
        site->lines = (struct hl_range){model->inline_lines.count, location->depth};
        for (size_t i = 0; i < location->depth; i++) {
            hl_id line = find_line(&namer, site->module, &location->frames[i]);
            HL_PUSH(model->inline_lines, line);
        }
    }
    hl_map_free(&namer.functions);
    hl_map_free(&namer.generated_functions);
    hl_map_free(&namer.lines);
}

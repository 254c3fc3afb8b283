#include "analysis/calls.h"

static hl_id entry_into_library(const struct hl_model *model, hl_id stack)
{
    hl_id module = model->sites.at[model->stacks.at[stack].site].module;

    if (model->modules.at[module].flags & HL_MODULE_EXECUTABLE)
        return stack;
    for (hl_id caller; (caller = model->stacks.at[stack].caller) != HL_NONE; stack = caller)
        if (model->sites.at[model->stacks.at[caller].site].module != module)
            break;
    return stack;
}

struct hl_call hl_call_of(const struct hl_model *model, hl_id stack)
{
    if (model->stacks.at[stack].activity != HL_ACTIVITY_WORK)
        return (struct hl_call){hl_stack_call(model, stack), hl_stack_calling_line(model, stack)};

    const struct hl_stack *entry = &model->stacks.at[entry_into_library(model, stack)];
    hl_id line = hl_site_line(model, entry->site, model->sites.at[entry->site].lines.count - 1);
    return (struct hl_call){model->lines.at[line].function,
                            entry->caller == HL_NONE ? HL_NONE
                                                     : hl_stack_line(model, entry->caller)};
}

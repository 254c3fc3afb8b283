#include "live/places.h"

#include "analysis/runtimes.h"
#include "base/text.h"

#include <string.h>

static bool is_maths_module(const struct hl_module *module)
{
    return hl_starts_with(module->name, "libm.so") || hl_starts_with(module->name, "libm-2.");
}

static bool is_system_module(const struct hl_module *module)
{
    return hl_library_of_module(module->name) != HL_LIBRARY_OTHER || is_maths_module(module) ||
           hl_starts_with(module->name, "libgfortran");
}

static const struct hl_site *site_of(const struct hl_model *model, hl_id stack)
{
    return &model->sites.at[model->stacks.at[stack].site];
}

static bool is_in_system_header(const struct hl_model *model, hl_id line)
{
    const char *file = model->lines.at[line].file;

    return file && hl_is_system_source(file);
}

/* The innermost line of the frame that is not from a system header, or HL_NONE. */
static hl_id own_line(const struct hl_model *model, hl_id stack)
{
    HL_EACH_IN(line, model->inline_lines, site_of(model, stack)->lines)
        if (!is_in_system_header(model, *line))
            return *line;
    return HL_NONE;
}

static bool may_be_users(const struct hl_model *model, hl_id stack)
{
    return model->stacks.at[stack].activity == HL_ACTIVITY_WORK &&
           !is_system_module(&model->modules.at[site_of(model, stack)->module]) &&
           own_line(model, stack) != HL_NONE;
}

/* In a static program only the lack of lines tells the C library from the user's code. */
static bool is_linked_in_library(const struct hl_model *model, hl_id stack)
{
    if (model->lines.at[hl_stack_line(model, stack)].file)
        return false;
    for (hl_id outer = stack; outer != HL_NONE; outer = model->stacks.at[outer].caller)
        if (site_of(model, outer)->module == site_of(model, stack)->module &&
            model->lines.at[hl_stack_line(model, outer)].file)
            return true;
    return false;
}

/* The function that holds the frame's code, not one that was inlined into it. */
static hl_id real_function(const struct hl_model *model, hl_id stack)
{
    hl_id site = model->stacks.at[stack].site;

    return model->lines.at[hl_site_line(model, site, model->sites.at[site].lines.count - 1)]
        .function;
}

static bool is_thread_start(const struct hl_model *model, hl_id function)
{
    return hl_library_of_function(model->functions.at[function].linkage_name) == HL_LIBRARY_SYSTEM;
}

static bool is_startup(const struct hl_model *model, hl_id function)
{
    const struct hl_model_function *known = &model->functions.at[function];

    return is_system_module(&model->modules.at[known->module]) ||
           hl_starts_with_one_of(known->linkage_name, "_start __libc_start") ||
           is_thread_start(model, function);
}

struct hl_user_place hl_user_place_of(const struct hl_model *model, hl_id stack)
{
    struct hl_user_place place = {.stack = stack, .call = HL_NONE, .found = true};

    for (; place.stack != HL_NONE; place.stack = model->stacks.at[place.stack].caller) {
        if (may_be_users(model, place.stack) && !is_linked_in_library(model, place.stack) &&
            !is_startup(model, real_function(model, place.stack))) {
            place.line = own_line(model, place.stack);
            return place;
        }
        place.call = model->stacks.at[place.stack].activity == HL_ACTIVITY_WORK
                         ? real_function(model, place.stack)
                         : hl_stack_call(model, place.stack);
        place.depth++;
    }
    return (struct hl_user_place){stack, hl_stack_line(model, stack), .call = HL_NONE};
}

void hl_user_frames(const struct hl_model *model, hl_id stack, struct hl_stack_frames *frames)
{
    struct hl_user_place place = hl_user_place_of(model, stack);
    size_t kept = 0;

    hl_stack_frames(model, model->stacks.at[place.stack].folded, frames);
    if (!place.found)
        return;
    HL_EACH(frame, *frames)
        if (!is_startup(model, frame->function) && !is_in_system_header(model, frame->line) &&
            !model->sites.at[frame->site].folded)
            frames->at[kept++] = *frame;
    frames->count = kept;
}

bool hl_is_library_thread(const struct hl_model *model, hl_id stack)
{
    if (model->stacks.at[stack].end != HL_STACK_WHOLE)
        return false;
    for (; stack != HL_NONE; stack = model->stacks.at[stack].caller) {
        bool in_program =
            model->modules.at[site_of(model, stack)->module].flags & HL_MODULE_EXECUTABLE;
        if (may_be_users(model, stack) &&
            (in_program ? !is_thread_start(model, real_function(model, stack))
                        : model->lines.at[hl_stack_line(model, stack)].file != nullptr))
            return false;
    }
    return true;
}

void hl_drop_startup_frames(const struct hl_model *model, struct hl_stack_frames *frames)
{
    size_t count = frames->count;

    while (count && is_startup(model, frames->at[count - 1].function))
        count--;
    if (count)
        frames->count = count;
}

bool hl_is_in_maths_library(const struct hl_model *model, hl_id stack)
{
    return is_maths_module(&model->modules.at[site_of(model, stack)->module]);
}

bool hl_stack_passes(const struct hl_model *model, hl_id stack, const char *part)
{
    for (; stack != HL_NONE; stack = model->stacks.at[stack].caller)
        if (strstr(model->functions.at[real_function(model, stack)].linkage_name, part))
            return true;
    return false;
}

/* A call may end the program, and an indirect jump or a return may go anywhere. */
static bool may_leave(const struct hl_instruction *instruction, const struct hl_loop *loop)
{
    if (instruction->target)
        return instruction->target < loop->start || instruction->target >= loop->end;
    return hl_starts_with_one_of(instruction->text, "call ret jmp notrack bnd syscall bl br svc") ||
           hl_starts_with(instruction->text, "repz ret");
}

static bool is_unconditional_jump(const char *text)
{
    return hl_starts_with(text, "jmp") || hl_starts_with(text, "b ") || hl_starts_with(text, "b\t");
}

static bool has_way_out(const struct hl_code *code, const struct hl_loop *loop)
{
    const char *last = "";

    for (size_t i = 0; i < code->instruction_count; i++) {
        const struct hl_instruction *instruction = &code->instructions[i];
        if (instruction->address < loop->start || instruction->address >= loop->end)
            continue;
        if (may_leave(instruction, loop))
            return true;
        last = instruction->text;
    }
    return !is_unconditional_jump(last);
}

bool hl_is_in_endless_loop(const struct hl_model *model, hl_id stack)
{
    const struct hl_site *site = site_of(model, stack);
    struct hl_symbols *symbols = model->modules.at[site->module].symbols;
    const struct hl_code *code = hl_symbols_code(symbols, site->address, nullptr);

    if (!code)
        return false;
    for (size_t i = 0; i < code->loop_count; i++) {
        const struct hl_loop *loop = &code->loops[i];
        if (site->address >= loop->start && site->address < loop->end && !has_way_out(code, loop))
            return true;
    }
    return false;
}

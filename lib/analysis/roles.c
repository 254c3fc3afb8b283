#include "analysis/roles.h"

#include "analysis/runtimes.h"
#include "base/text.h"

static uint64_t overlap_ns(const struct hl_process *first, const struct hl_process *second)
{
    uint64_t start = HL_MAX(first->started_at, second->started_at);
    uint64_t end = HL_MIN(first->started_at + first->record.elapsed_ns,
                          second->started_at + second->record.elapsed_ns);

    return end > start ? end - start : 0;
}

/* PEER, unless nullptr, is a rank of the job that is looked for. */
static bool is_better(const struct hl_process *one, const struct hl_process *other,
                      const struct hl_process *peer)
{
    int order =
        HL_COMPARE(one->record.flags & HL_PROCESS_MPI, other->record.flags & HL_PROCESS_MPI);

    if (!order && peer && one->record.flags & HL_PROCESS_MPI)
        order = HL_COMPARE(overlap_ns(one, peer), overlap_ns(other, peer));
    if (!order)
        order = HL_COMPARE(one->record.rank_count, other->record.rank_count);
    return order ? order > 0 : one->cpu_ns > other->cpu_ns;
}

static const struct hl_process *best_of(const struct hl_model *model, struct hl_range processes,
                                        const struct hl_process *peer)
{
    const struct hl_process *best = &model->processes.at[processes.first];

    HL_EACH_IN(process, model->processes, processes)
        if (is_better(process, best, peer))
            best = process;
    return best;
}

hl_id *hl_find_main_processes(const struct hl_model *model)
{
    const struct hl_process *peer =
        best_of(model, (struct hl_range){0, (hl_id)model->processes.count}, nullptr);
    hl_id *found = hl_new_ids(model->ranks.count);

    for (hl_id rank = 0; rank < model->ranks.count; rank++)
        found[rank] =
            (hl_id)(best_of(model, model->ranks.at[rank].processes, peer) - model->processes.at);
    return found;
}

bool hl_is_system_module(const struct hl_model *model, hl_id module)
{
    const char *path = model->modules.at[module].path;

    return model->modules.at[module].flags & HL_MODULE_VDSO || hl_starts_with(path, "/lib") ||
           hl_starts_with(path, "/usr/lib");
}

hl_id hl_users_line(const struct hl_model *model, hl_id stack)
{
    for (hl_id frame = stack; frame != HL_NONE; frame = model->stacks.at[frame].caller) {
        hl_id site = model->stacks.at[frame].site;
        if (hl_is_system_module(model, model->sites.at[site].module))
            continue;
        for (uint32_t depth = 0; depth < model->sites.at[site].lines.count; depth++) {
            hl_id line = hl_site_line(model, site, depth);
            const char *file = model->lines.at[line].file;
            if (file && !hl_is_system_source(file))
                return line;
        }
        /* The user's own code without lines is still the place to look. */
        if (frame == stack && !model->lines.at[hl_stack_line(model, stack)].file)
            break;
    }
    return hl_stack_line(model, stack);
}

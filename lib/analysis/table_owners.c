/* Tables of threads, ranks and regions: by whom samples belong to, whatever their stacks. */
#include "analysis/rows.h"

static void add_activities(struct hl_table_draft *draft, const struct hl_paths *paths)
{
    const struct hl_model *model = draft->table.model;

    HL_EACH(sample, model->samples) {
        struct hl_row *row = &draft->table.rows.at[paths->all.at[paths->of[sample->thread]].key];
        row->activities[hl_sample_activity(model, sample)] += sample->weight;
    }
}

struct hl_paths hl_thread_rows(struct hl_table_draft *draft)
{
    const struct hl_model *model = draft->table.model;
    struct hl_paths paths = hl_paths_new(model, HL_PATH_OF_THREAD);

    for (hl_id id = 0; id < model->threads.count; id++) {
        const struct hl_thread *thread = &model->threads.at[id];
        struct hl_row *added;
        hl_id row = hl_draft_row(draft, model->ranks.count > 1 ? thread->number : id,
                                 (uintptr_t)thread->name, &added);
        if (added)
            added->id = id;
        paths.of[id] = hl_path_step(&paths, HL_ROOT_PATH, row);
    }
    add_activities(draft, &paths);
    return paths;
}

struct hl_paths hl_rank_rows(struct hl_table_draft *draft)
{
    const struct hl_model *model = draft->table.model;
    struct hl_paths paths = hl_paths_new(model, HL_PATH_OF_THREAD);

    for (hl_id id = 0; id < model->ranks.count; id++) {
        struct hl_row *added;
        hl_id path = hl_path_step(&paths, HL_ROOT_PATH, hl_draft_row(draft, id, 0, &added));
        added->id = id;
        HL_EACH_IN(thread, model->threads, model->ranks.at[id].threads)
            paths.of[thread - model->threads.at] = path;
    }
    add_activities(draft, &paths);
    return paths;
}

/* Until they are sorted, a region's row has the region's id. */
struct hl_paths hl_region_rows(struct hl_table_draft *draft)
{
    const struct hl_model *model = draft->table.model;
    struct hl_paths paths = hl_paths_new(model, HL_PATH_OF_REGION);

    for (hl_id id = 0; id <= model->regions.count; id++) {
        hl_id parent = id < model->regions.count ? model->regions.at[id].parent : HL_NONE;
        struct hl_row *added;
        hl_id row = hl_draft_row(draft, id, 0, &added);
        added->id = id < model->regions.count ? id : HL_NONE;
        paths.of[id] =
            hl_path_step(&paths, parent == HL_NONE ? HL_ROOT_PATH : paths.of[parent], row);
    }
    return paths;
}

void hl_add_region_totals(struct hl_table_draft *draft)
{
    const struct hl_model *model = draft->table.model;

    HL_EACH(row, draft->table.rows)
        row->cost.spread = (struct hl_spread){};
    HL_EACH(total, model->region_totals) {
        struct hl_row *row = &draft->table.rows.at[total->region];
        row->entries += total->entries;
        row->elapsed_ns += total->elapsed_ns;
        hl_spread_add(&row->cost.spread, hl_process_of(model, total->thread)->rank,
                      total->elapsed_ns);
    }
    HL_EACH(row, draft->table.rows)
        hl_spread_finish(&row->cost.spread, model->ranks.count);

    const struct hl_amount *outside = draft->table.rows.at[model->regions.count].cost.of;
    if (!model->regions.count || !(outside[HL_SELF].hits || outside[HL_BLOCKED_SELF].hits))
        draft->table.rows.count--;
}

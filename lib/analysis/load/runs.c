#include "analysis/load/runs.h"

struct run {
    uint64_t id, start_unix_ns;
    uint32_t rank_count;
    struct hl_map ranks;
};

static struct run find_newest(const struct hl_planned_part *parts, size_t count)
{
    struct run run = {};

    for (const struct hl_planned_part *part = parts; part < parts + count; part++)
        if (!part->shared && part->start_unix_ns >= run.start_unix_ns)
            run = (struct run){.id = part->run_id, .start_unix_ns = part->start_unix_ns};
    for (const struct hl_planned_part *part = parts; part < parts + count; part++) {
        if (part->shared || part->run_id != run.id)
            continue;
        run.start_unix_ns = HL_MIN(run.start_unix_ns, part->start_unix_ns);
        run.rank_count = HL_MAX(run.rank_count, part->rank_count);
        *hl_map_slot(&run.ranks, part->rank, 0) = true;
    }
    return run;
}

/* Under a launcher that names no job, each node or rank makes up a run id of its own. */
static bool fills_a_gap(const struct run *run, const struct hl_planned_part *part)
{
    return run->rank_count > 1 && part->rank_count == run->rank_count &&
           part->start_unix_ns + part->elapsed_ns >= run->start_unix_ns &&
           hl_map_get(&run->ranks, part->rank, 0) == HL_NONE;
}

size_t hl_keep_newest_run(struct hl_planned_part *parts, size_t count)
{
    struct run newest = find_newest(parts, count);
    struct hl_map kept_by_id = {};
    size_t runs = 1;

    for (struct hl_planned_part *part = parts; part < parts + count; part++) {
        if (part->shared || part->run_id == newest.id)
            continue;
        hl_id *kept = hl_map_slot(&kept_by_id, part->run_id, 0);
        if (*kept == HL_NONE) {
            *kept = fills_a_gap(&newest, part);
            runs += !*kept;
        }
        if (*kept) {
            part->run_id = newest.id;
            *hl_map_slot(&newest.ranks, part->rank, 0) = true;
        } else {
            part->size = 0;
        }
    }
    hl_map_free(&kept_by_id);
    hl_map_free(&newest.ranks);
    return runs;
}

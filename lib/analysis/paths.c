#include "analysis/paths.h"

#include <libiberty/libiberty.h>

struct hl_paths hl_paths_new(const struct hl_model *model, enum hl_path_index index)
{
    const size_t counts[] = {[HL_PATH_OF_STACK] = model->stacks.count,
                             [HL_PATH_OF_THREAD] = model->threads.count,
                             [HL_PATH_OF_REGION] = model->regions.count + 1};
    struct hl_paths paths = {.model = model, .index = index, .of = hl_new_ids(counts[index])};

    HL_PUSH(paths.all, (struct hl_path){HL_NONE, HL_NONE});
    return paths;
}

void hl_paths_free(struct hl_paths *paths)
{
    free(paths->all.at);
    free(paths->of);
    hl_map_free(&paths->ids);
}

hl_id hl_path_step(struct hl_paths *paths, hl_id parent, hl_id key)
{
    hl_id *path = hl_map_slot(&paths->ids, parent, key);

    if (*path == HL_NONE) {
        *path = paths->all.count;
        HL_PUSH(paths->all, (struct hl_path){parent, key});
    }
    return *path;
}

hl_id hl_extend_by_lines(struct hl_paths *paths, hl_id path, hl_id site, void *)
{
    for (uint32_t depth = paths->model->sites.at[site].lines.count; depth-- > 0;)
        path = hl_path_step(paths, path, hl_site_line(paths->model, site, depth));
    return path;
}

/* An OpenMP construct's body is a part of its function, although the runtime is what calls it. So
 * FRAME then follows the frame before the runtime. */
static hl_id logical_caller(const struct hl_model *model, hl_id frame)
{
    const struct hl_stack *stacks = model->stacks.at;
    hl_id caller = stacks[frame].caller, site = stacks[frame].site;

    if (caller == HL_NONE || !model->sites.at[stacks[caller].site].folded ||
        stacks[caller].caller == HL_NONE)
        return caller;
    hl_id body =
        model->lines.at[hl_site_line(model, site, model->sites.at[site].lines.count - 1)].function;
    return body == hl_stack_function(model, stacks[caller].caller) ? stacks[caller].caller : caller;
}

struct hl_paths hl_paths_of_stacks(const struct hl_model *model, bool internals,
                                   hl_path_extender *extend, void *context)
{
    struct hl_paths paths = hl_paths_new(model, HL_PATH_OF_STACK);
    hl_id *of_frame = hl_new_ids(model->stacks.count);
    hl_ids new_frames = {};

    HL_EACH(sample, model->samples) {
        if (paths.of[sample->stack] != HL_NONE)
            continue;
        const struct hl_stack *stack = &model->stacks.at[sample->stack];
        hl_id frame = internals ? sample->stack : stack->folded;
        for (; frame != HL_NONE && of_frame[frame] == HL_NONE; frame = logical_caller(model, frame))
            HL_PUSH(new_frames, frame);

        hl_id path = frame != HL_NONE               ? of_frame[frame]
                     : stack->end == HL_STACK_WHOLE ? HL_ROOT_PATH
                                                    : hl_path_step(&paths, HL_ROOT_PATH, HL_NONE);
        while (new_frames.count) {
            frame = new_frames.at[--new_frames.count];
            path = of_frame[frame] = extend(&paths, path, model->stacks.at[frame].site, context);
        }
        paths.of[sample->stack] = path;
    }
    free(new_frames.at);
    free(of_frame);
    return paths;
}

/* By path: its row, or HL_NONE if the row is on the path already. So recursion counts once. */
static hl_id *outermost_rows(const struct hl_paths *paths, const hl_id *row_of_path,
                             size_t row_count)
{
    size_t count = paths->all.count;
    hl_id *outermost = hl_new_ids(count), *child = hl_new_ids(count), *sibling = hl_new_ids(count);
    bool *is_open = xcalloc(row_count, sizeof *is_open);

    for (hl_id path = HL_ROOT_PATH + 1; path < count; path++) {
        sibling[path] = child[paths->all.at[path].parent];
        child[paths->all.at[path].parent] = path;
    }
    /* Depth first, without recursion: stacks may be deeper than ours. */
    for (hl_id path = HL_ROOT_PATH; path != HL_NONE;) {
        hl_id row = row_of_path[path];
        if (row != HL_NONE && !is_open[row]) {
            is_open[row] = true;
            outermost[path] = row;
        }
        hl_id next = child[path];
        for (; next == HL_NONE && path != HL_NONE; path = paths->all.at[path].parent) {
            if (outermost[path] != HL_NONE)
                is_open[outermost[path]] = false;
            next = sibling[path];
        }
        path = next;
    }
    free(is_open);
    free(sibling);
    free(child);
    return outermost;
}

struct tally {
    const struct hl_paths *paths;
    const hl_id *row_of_path;
    hl_id *outermost;
    struct hl_cost *costs;
    enum hl_measure spread;
    struct hl_amount (*amounts)[2]; /* by path, then on the CPU or blocked */

    /* For a spread of totals: the paths of the rank at hand, each after its parent. */
    hl_ids visited;
    struct visit {
        uint64_t weight;
        bool listed;
    } *visits;
};

static hl_id path_of(const struct hl_paths *paths, const struct hl_sample *sample)
{
    if (paths->index == HL_PATH_OF_STACK)
        return paths->of[sample->stack];
    if (paths->index == HL_PATH_OF_THREAD)
        return paths->of[sample->thread];
    return paths->of[sample->region == HL_NONE ? paths->model->regions.count : sample->region];
}

static void visit(struct tally *tally, hl_id path, uint64_t weight)
{
    size_t first = tally->visited.count;

    tally->visits[path].weight += weight;
    for (; path != HL_NONE && !tally->visits[path].listed;
         path = tally->paths->all.at[path].parent) {
        tally->visits[path].listed = true;
        HL_PUSH(tally->visited, path);
    }
    for (size_t last = tally->visited.count; first + 1 < last; first++, last--) {
        hl_id inner = tally->visited.at[first];
        tally->visited.at[first] = tally->visited.at[last - 1];
        tally->visited.at[last - 1] = inner;
    }
}

static void spread_visits(struct tally *tally, hl_id rank)
{
    while (tally->visited.count) {
        hl_id path = tally->visited.at[--tally->visited.count], row = tally->outermost[path];
        uint64_t weight = tally->visits[path].weight;

        if (row != HL_NONE)
            hl_spread_add(&tally->costs[row].spread, rank, weight);
        if (path != HL_ROOT_PATH)
            tally->visits[tally->paths->all.at[path].parent].weight += weight;
        tally->visits[path] = (struct visit){};
    }
}

static void add_rank(struct tally *tally, hl_id rank)
{
    const struct hl_model *model = tally->paths->model;
    bool spreads_blocked = hl_measure_is_blocked(tally->spread);

    HL_EACH_IN(sample, model->samples, model->ranks.at[rank].samples) {
        hl_id path = path_of(tally->paths, sample);
        if (path == HL_NONE)
            continue;
        hl_amount_add(&tally->amounts[path][sample->blocked],
                      (struct hl_amount){sample->hits, sample->weight});
        if (sample->blocked != spreads_blocked)
            continue;
        if (tally->visits)
            visit(tally, path, sample->weight);
        else if (tally->row_of_path[path] != HL_NONE)
            hl_spread_add(&tally->costs[tally->row_of_path[path]].spread, rank, sample->weight);
    }
    spread_visits(tally, rank);
}

static void charge_rows(struct tally *tally, const hl_id *row_of_path, enum hl_measure on_cpu,
                        enum hl_measure blocked)
{
    for (hl_id path = 0; path < tally->paths->all.count; path++)
        if (row_of_path[path] != HL_NONE) {
            hl_amount_add(&tally->costs[row_of_path[path]].of[on_cpu], tally->amounts[path][false]);
            hl_amount_add(&tally->costs[row_of_path[path]].of[blocked], tally->amounts[path][true]);
        }
}

struct hl_cost *hl_paths_tally(const struct hl_paths *paths, const hl_id *row_of_path,
                               size_t row_count, enum hl_measure spread)
{
    struct tally tally = {.paths = paths,
                          .row_of_path = row_of_path,
                          .outermost = outermost_rows(paths, row_of_path, row_count),
                          .costs = xcalloc(row_count, sizeof *tally.costs),
                          .spread = spread,
                          .amounts = xcalloc(paths->all.count, sizeof *tally.amounts)};

    if (spread == HL_TOTAL || spread == HL_BLOCKED_TOTAL)
        tally.visits = xcalloc(paths->all.count, sizeof *tally.visits);
    for (hl_id rank = 0; rank < paths->model->ranks.count; rank++)
        add_rank(&tally, rank);
    for (size_t row = 0; row < row_count; row++)
        hl_spread_finish(&tally.costs[row].spread, paths->model->ranks.count);

    charge_rows(&tally, row_of_path, HL_SELF, HL_BLOCKED_SELF);
    for (hl_id path = paths->all.count - 1; path > HL_ROOT_PATH; path--)
        for (int blocked = 0; blocked < 2; blocked++)
            hl_amount_add(&tally.amounts[paths->all.at[path].parent][blocked],
                          tally.amounts[path][blocked]);
    charge_rows(&tally, tally.outermost, HL_TOTAL, HL_BLOCKED_TOTAL);

    free(tally.visits);
    free(tally.visited.at);
    free(tally.amounts);
    free(tally.outermost);
    return tally.costs;
}

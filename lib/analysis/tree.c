#include "analysis/tree.h"

#include "analysis/paths.h"
#include "base/text.h"

#include <libiberty/libiberty.h>
#include <string.h>

enum { LONGEST_CYCLE = 32 };

bool hl_is_start_up_code(const struct hl_model *model, hl_id id)
{
    static const char starters[] =
        "_start __libc_start_main __libc_start_call_main "
        "__libc_start_main_impl start_thread thread_start clone __clone clone3 __clone3";
    const struct hl_model_function *function = &model->functions.at[id];
    const char *module = model->modules.at[function->module].name;

    return hl_is_one_of(function->short_name, starters) ||
           (!function->named && hl_starts_with_one_of(module, "libc.so libc-2. libpthread"));
}

/* If FUNCTION completes a second round of the same calls, goes back to the end of the first. */
static hl_id step_without_repeating(struct hl_paths *paths, hl_id path, hl_id function)
{
    const struct hl_path *all = paths->all.at;
    hl_id earlier = path;

    for (int length = 1; length <= LONGEST_CYCLE && earlier != HL_ROOT_PATH; length++) {
        if (all[earlier].key == function) {
            hl_id second = path, first = all[earlier].parent;
            for (; second != earlier && all[second].key == all[first].key;
                 second = all[second].parent)
                first = all[first].parent;
            if (second == earlier)
                return earlier;
        }
        earlier = all[earlier].parent;
    }
    return hl_path_step(paths, path, function);
}

static hl_id extend_by_functions(struct hl_paths *paths, hl_id path, hl_id site, void *)
{
    const struct hl_model *model = paths->model;

    for (uint32_t depth = model->sites.at[site].lines.count; depth-- > 0;) {
        hl_id function = model->lines.at[hl_site_line(model, site, depth)].function;
        /* What calls this is _start, even where it has been stripped of that name. */
        bool is_entry =
            hl_starts_with(model->functions.at[function].short_name, "__libc_start_main");
        if (path == HL_ROOT_PATH ? hl_is_start_up_code(model, function) : is_entry)
            path = HL_ROOT_PATH;
        else
            path = step_without_repeating(paths, path, function);
    }
    return path;
}

static struct hl_paths top_down(const struct hl_model *model, bool internals)
{
    struct hl_paths paths = hl_paths_of_stacks(model, internals, extend_by_functions, nullptr);

    /* Samples that fell in the start-up code itself still need a node. */
    for (hl_id stack = 0; stack < model->stacks.count; stack++)
        if (paths.of[stack] == HL_ROOT_PATH)
            paths.of[stack] = hl_path_step(&paths, HL_ROOT_PATH, hl_stack_function(model, stack));
    return paths;
}

/* The samples of one top-down path, on their way up it. */
struct climber {
    hl_id origin, position;
    double shares[2]; /* on the CPU, and blocked */
};

typedef HL_VECTOR(struct climber) climber_list;

static climber_list climbers_on(const struct hl_paths *paths)
{
    const struct hl_model *model = paths->model;
    hl_id *of_path = hl_new_ids(paths->all.count);
    climber_list climbers = {};

    HL_EACH(sample, model->samples) {
        hl_id path = paths->of[sample->stack];
        if (of_path[path] == HL_NONE) {
            of_path[path] = climbers.count;
            HL_PUSH(climbers, (struct climber){.origin = path, .position = path});
        }
        climbers.at[of_path[path]].shares[sample->blocked] +=
            hl_share_of(model, sample->blocked ? HL_BLOCKED_SELF : HL_SELF, sample->weight);
    }
    free(of_path);
    return climbers;
}

/* Reversing every path in full would take stacks x depth nodes. So all climb a step at a time, and
 * those whose node has become too small to show stay behind. */
static struct hl_paths reversed(const struct hl_paths *down, double least_share)
{
    struct hl_paths up = hl_paths_new(down->model, HL_PATH_OF_STACK);
    hl_id *reached = xcalloc(down->all.count, sizeof *reached); /* by origin */
    climber_list climbers = climbers_on(down);

    while (climbers.count) {
        size_t first_new = up.all.count, kept = 0;
        double (*shares)[2] = xcalloc(climbers.count, sizeof *shares);
        HL_EACH(climber, climbers) {
            const struct hl_path *step = &down->all.at[climber->position];
            hl_id node = hl_path_step(&up, reached[climber->origin], step->key);
            reached[climber->origin] = node;
            climber->position = step->parent;
            shares[node - first_new][false] += climber->shares[false];
            shares[node - first_new][true] += climber->shares[true];
        }
        HL_EACH(climber, climbers) {
            const double *share = shares[reached[climber->origin] - first_new];
            if (climber->position != HL_ROOT_PATH &&
                HL_MAX(share[false], share[true]) >= least_share)
                climbers.at[kept++] = *climber;
        }
        climbers.count = kept;
        free(shares);
    }
    for (hl_id stack = 0; stack < down->model->stacks.count; stack++)
        if (down->of[stack] != HL_NONE)
            up.of[stack] = reached[down->of[stack]];
    free(climbers.at);
    free(reached);
    return up;
}

static int compare_nodes(const void *first, const void *second, void *context)
{
    const struct hl_tree *tree = context;
    const struct hl_tree_node *a = &tree->nodes.at[*(const hl_id *)first];
    const struct hl_tree_node *b = &tree->nodes.at[*(const hl_id *)second];
    int order = HL_COMPARE(b->cost.of[HL_TOTAL].weight, a->cost.of[HL_TOTAL].weight);

    if (!order)
        order =
            HL_COMPARE(b->cost.of[HL_BLOCKED_TOTAL].weight, a->cost.of[HL_BLOCKED_TOTAL].weight);
    if (order || a->function == HL_NONE || b->function == HL_NONE)
        return order ? order : HL_COMPARE(a->function, b->function);
    return strcmp(tree->model->functions.at[a->function].name,
                  tree->model->functions.at[b->function].name);
}

/* IDS holds every node's id, and is shuffled. Folding recursion leaves some nodes empty. */
static void link_children(struct hl_tree *tree, hl_id *ids)
{
    qsort_r(ids, tree->nodes.count, sizeof *ids, compare_nodes, tree);
    for (size_t i = tree->nodes.count; i-- > 0;) {
        struct hl_tree_node *node = &tree->nodes.at[ids[i]];
        const struct hl_amount *of = node->cost.of;
        if (node->parent != HL_NONE && (of[HL_TOTAL].hits || of[HL_BLOCKED_TOTAL].hits)) {
            node->next_sibling = tree->nodes.at[node->parent].first_child;
            tree->nodes.at[node->parent].first_child = ids[i];
        }
    }
}

struct hl_tree hl_tree_of(const struct hl_model *model, struct hl_tree_options options)
{
    struct hl_tree tree = {.model = model, .options = options};
    struct hl_paths paths = top_down(model, options.internals);

    if (options.bottom_up) {
        struct hl_paths down = paths;
        paths = reversed(&down, options.least_share);
        hl_paths_free(&down);
    }
    hl_id *ids = hl_new_ids(paths.all.count);
    for (hl_id id = 0; id < paths.all.count; id++)
        ids[id] = id;
    struct hl_cost *costs = hl_paths_tally(&paths, ids, paths.all.count, HL_TOTAL);
    for (hl_id id = 0; options.bottom_up && id < paths.all.count; id++) {
        costs[id].of[HL_SELF] = costs[id].of[HL_TOTAL];
        costs[id].of[HL_BLOCKED_SELF] = costs[id].of[HL_BLOCKED_TOTAL];
    }
    HL_RESERVE(tree.nodes, paths.all.count);
    for (hl_id id = 0; id < paths.all.count; id++)
        HL_PUSH(tree.nodes, (struct hl_tree_node){paths.all.at[id].key, paths.all.at[id].parent,
                                                  HL_NONE, HL_NONE, costs[id]});
    link_children(&tree, ids);
    free(costs);
    free(ids);
    hl_paths_free(&paths);
    return tree;
}

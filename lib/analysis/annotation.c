#include "analysis/annotation.h"

#include <libiberty/libiberty.h>
#include <string.h>

/* A cost that each stack adds to only once. */
struct tally {
    struct hl_self_and_total cost;
    hl_id counted_stack; /* plus one */
};

struct tallies {
    struct tally *of_line, *of_site;
};

static bool is_in_site(const struct hl_model *model, hl_id function, hl_id site)
{
    HL_EACH_IN(line, model->inline_lines, model->sites.at[site].lines)
        if (model->lines.at[*line].function == function)
            return !model->sites.at[site].folded;
    return false;
}

/* For each stack, its innermost frame that lies in FUNCTION, or HL_NONE. */
static hl_id *find_nearest_frames(const struct hl_model *model, hl_id function)
{
    hl_id *nearest = hl_new_ids(model->stacks.count);

    for (hl_id id = 0; id < model->stacks.count; id++) {
        const struct hl_stack *stack = &model->stacks.at[id];
        if (is_in_site(model, function, stack->site))
            nearest[id] = id;
        else if (stack->caller != HL_NONE)
            nearest[id] = nearest[stack->caller];
    }
    return nearest;
}

static void count(struct tally *tally, hl_id stack, uint64_t weight, bool is_self)
{
    tally->cost.self += is_self ? weight : 0;
    tally->cost.total += tally->counted_stack == stack + 1 ? 0 : weight;
    tally->counted_stack = stack + 1;
}

static void count_stack(const struct hl_model *model, hl_id function, const hl_id *nearest,
                        hl_id stack, uint64_t weight, struct tallies *tallies)
{
    for (hl_id frame = nearest[stack]; frame != HL_NONE;) {
        hl_id site = model->stacks.at[frame].site, caller = model->stacks.at[frame].caller;
        count(&tallies->of_site[site], stack, weight, frame == stack);
        for (uint32_t depth = 0; depth < model->sites.at[site].lines.count; depth++) {
            hl_id line = hl_site_line(model, site, depth);
            if (model->lines.at[line].function == function)
                count(&tallies->of_line[line], stack, weight, frame == stack && depth == 0);
        }
        frame = caller == HL_NONE ? HL_NONE : nearest[caller];
    }
}

static void count_samples(const struct hl_model *model, struct hl_annotation *annotation,
                          struct tallies *tallies)
{
    hl_id *nearest = find_nearest_frames(model, annotation->function);
    uint64_t *weights = XCNEWVEC(uint64_t, model->stacks.count);

    HL_EACH(sample, model->samples)
        if (!sample->blocked && nearest[sample->stack] != HL_NONE) {
            weights[sample->stack] += sample->weight;
            annotation->hits += sample->hits;
        }
    for (hl_id stack = 0; stack < model->stacks.count; stack++)
        if (weights[stack]) {
            bool is_self = hl_stack_function(model, stack) == annotation->function;
            annotation->cost.self += is_self ? weights[stack] : 0;
            annotation->cost.total += weights[stack];
            count_stack(model, annotation->function, nearest, stack, weights[stack], tallies);
        }
    free(weights);
    free(nearest);
}

static int compare_lines(const void *left, const void *right, void *own_file)
{
    const struct hl_annotated_line *a = left, *b = right;

    if (a->file == b->file)
        return HL_COMPARE(a->number, b->number);
    if (!a->file || !b->file)
        return a->file ? -1 : 1;
    if (a->file == own_file || b->file == own_file)
        return a->file == own_file ? -1 : 1;
    return strcmp(a->file, b->file);
}

static void add_lines(const struct hl_model *model, const struct tally *of_line,
                      struct hl_annotation *annotation)
{
    for (hl_id id = 0; id < model->lines.count; id++)
        if (of_line[id].cost.total)
            HL_PUSH(annotation->lines,
                    (struct hl_annotated_line){model->lines.at[id].file, model->lines.at[id].number,
                                               of_line[id].cost});
    if (annotation->lines.count)
        qsort_r(annotation->lines.at, annotation->lines.count, sizeof *annotation->lines.at,
                compare_lines, (void *)model->functions.at[annotation->function].file);
}

static int by_address(const void *left, const void *right)
{
    const struct hl_annotated_address *a = left, *b = right;
    return HL_COMPARE(a->address, b->address);
}

static int hottest_first(const void *left, const void *right)
{
    const struct hl_annotated_code *a = left, *b = right;
    return a->weight != b->weight ? HL_COMPARE(b->weight, a->weight)
                                  : HL_COMPARE(a->start, b->start);
}

static void add_codes(const struct hl_model *model, const struct tally *of_site,
                      struct hl_annotation *annotation)
{
    struct hl_map by_start = {};

    for (hl_id id = 0; id < model->sites.count; id++) {
        const struct hl_site *site = &model->sites.at[id];
        if (!of_site[id].cost.total ||
            site->module != model->functions.at[annotation->function].module)
            continue;
        uint64_t start = hl_symbols_locate(model->modules.at[site->module].symbols, site->address)
                             ->function_start;
        hl_id *index = hl_map_slot(&by_start, start, 0);
        if (*index == HL_NONE) {
            hl_id outermost = hl_site_line(model, id, site->lines.count - 1);
            *index = annotation->codes.count;
            HL_PUSH(annotation->codes,
                    (struct hl_annotated_code){.start = start,
                                               .function = model->lines.at[outermost].function});
        }
        struct hl_annotated_code *code = &annotation->codes.at[*index];
        code->weight += of_site[id].cost.total;
        HL_PUSH(code->addresses, (struct hl_annotated_address){site->address, of_site[id].cost});
    }
    HL_EACH(code, annotation->codes)
        HL_SORT(code->addresses, by_address);
    HL_SORT(annotation->codes, hottest_first);
    hl_map_free(&by_start);
}

struct hl_annotation hl_annotate(const struct hl_model *model, hl_id function)
{
    struct hl_annotation annotation = {.function = function};
    struct tallies tallies = {XCNEWVEC(struct tally, model->lines.count),
                              XCNEWVEC(struct tally, model->sites.count)};

    count_samples(model, &annotation, &tallies);
    add_lines(model, tallies.of_line, &annotation);
    add_codes(model, tallies.of_site, &annotation);
    free(tallies.of_line);
    free(tallies.of_site);
    return annotation;
}

void hl_annotation_free(struct hl_annotation *annotation)
{
    HL_EACH(code, annotation->codes)
        free(code->addresses.at);
    free(annotation->codes.at);
    free(annotation->lines.at);
}

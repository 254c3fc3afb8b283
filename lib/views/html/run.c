/* The page's copy of a model: here its code and stacks, and the calls for all other parts. */
#include "analysis/diff.h"
#include "analysis/tree.h"
#include "views/html/draft.h"
#include "views/labels.h"

#include <libiberty/libiberty.h>

/* A sampled line this near the head of its function comes with all that is between them. */
enum { LINES_FROM_HEAD = 16 };

static void note_stack(struct hl_site_use *use, const struct hl_model *model, bool *seen,
                       hl_id stack)
{
    for (; stack != HL_NONE && !seen[stack]; stack = model->stacks.at[stack].caller)
        seen[stack] = use->on_a_stack[model->stacks.at[stack].site] = true;
}

static struct hl_site_use site_use(const struct hl_model *model)
{
    struct hl_site_use use = {xcalloc(model->sites.count, sizeof *use.on_a_stack),
                              xcalloc(model->sites.count, sizeof *use.weight)};
    bool *seen = xcalloc(model->stacks.count, sizeof *seen);

    HL_EACH(sample, model->samples) {
        const struct hl_stack *stack = &model->stacks.at[sample->stack];
        use.weight[stack->site] += sample->weight;
        note_stack(&use, model, seen, sample->stack);
        note_stack(&use, model, seen, stack->folded);
    }
    free(seen);
    return use;
}

/* A program may be a thin shell around one library, which then counts as its own code. */
static hl_id busiest_module(const struct hl_model *model)
{
    uint64_t *weights = xcalloc(model->modules.count + 1, sizeof *weights);
    hl_id busiest = 0;

    HL_EACH(sample, model->samples)
        if (hl_sample_activity(model, sample) == HL_ACTIVITY_WORK)
            weights[model->sites.at[model->stacks.at[sample->stack].site].module] += sample->weight;
    for (hl_id module = 0; module < model->modules.count; module++)
        if (weights[module] > weights[busiest])
            busiest = module;
    free(weights);
    return busiest;
}

static json_t *modules_json(const struct hl_model *model)
{
    json_t *modules = json_array();
    hl_id busiest = busiest_module(model);

    HL_EACH(module, model->modules) {
        bool own = module->flags & HL_MODULE_EXECUTABLE || module - model->modules.at == busiest;
        json_array_append_new(modules, json_pack("{so sb so}", "name", hl_json_text(module->name),
                                                 "own", own, "advice",
                                                 hl_json_text(hl_symbols_advice(module->symbols))));
    }
    return modules;
}

static json_t *functions_json(struct hl_run_draft *draft)
{
    const struct hl_model *model = draft->model;
    const struct hl_model *other =
        model == draft->page->before ? draft->page->model : draft->page->before;
    struct hl_labels labels = hl_labels_of(model, false);
    struct hl_strings strings = {};
    const char **keys = other ? hl_diff_keys(model, other, &strings) : nullptr;
    json_t *functions = json_array();

    for (hl_id id = 0; id < model->functions.count; id++) {
        const struct hl_model_function *function = &model->functions.at[id];
        json_t *entry = json_pack(
            "{so so so so si}", "name", hl_json_text(function->name), "short",
            hl_json_text(hl_function_label(&labels, id)), "module", hl_id_json(function->module),
            "file", hl_id_json(hl_draft_file(draft, function->file)), "line", function->line);
        if (hl_is_start_up_code(model, id))
            hl_json_set(entry, "startUp", json_true());
        if (keys)
            hl_json_string(entry, "key", keys[id]);
        json_array_append_new(functions, entry);
    }
    for (hl_id site = 0; site < model->sites.count; site++)
        if (model->sites.at[site].folded)
            hl_json_set(
                json_array_get(functions, model->lines.at[hl_site_line(model, site, 0)].function),
                "folded", json_true());
    hl_labels_free(&labels);
    free(keys);
    hl_strings_free(&strings);
    return functions;
}

static void add_lines(struct hl_run_draft *draft)
{
    const struct hl_model *model = draft->model;
    hl_packed function = {}, file = {}, number = {}, inline_lines = {};

    HL_EACH(line, model->lines) {
        hl_pack_id(&function, line->function);
        hl_pack_id(&file, hl_draft_file(draft, line->file));
        hl_pack(&number, line->number);
    }
    HL_EACH(line, model->inline_lines)
        hl_pack_id(&inline_lines, *line);
    hl_json_set(draft->run, "lines",
                json_pack("{so so so}", "fn", hl_packed_json(&function), "file",
                          hl_packed_json(&file), "number", hl_packed_json(&number)));
    hl_json_set(draft->run, "inlineLines",
                json_pack("{so}", "line", hl_packed_json(&inline_lines)));
}

static void add_source_of(struct hl_run_draft *draft, const struct hl_site *site)
{
    HL_EACH_IN(id, draft->model->inline_lines, site->lines) {
        const struct hl_line *line = &draft->model->lines.at[*id];
        const struct hl_model_function *function = &draft->model->functions.at[line->function];
        bool near_head = function->file == line->file && function->line &&
                         line->number - function->line <= LINES_FROM_HEAD;
        hl_draft_source(draft, site->module, line->file, near_head ? function->line : line->number,
                        line->number);
    }
}

static json_t *sites_json(struct hl_run_draft *draft)
{
    const struct hl_model *model = draft->model;
    hl_packed first_line = {}, depth = {}, loop = {}, instruction = {};
    hl_id *instructions = hl_draft_instructions(draft);

    for (hl_id id = 0; id < model->sites.count; id++) {
        const struct hl_site *site = &model->sites.at[id];
        struct hl_symbols *symbols = model->modules.at[site->module].symbols;
        bool has_code = instructions[id] != HL_NONE;

        hl_pack_id(&first_line, site->lines.first);
        hl_pack(&depth, site->lines.count);
        hl_pack_id(&loop, hl_draft_loop(draft, has_code ? hl_symbols_loop(symbols, site->address)
                                                        : nullptr));
        hl_pack_id(&instruction, instructions[id]);
        if (draft->sites.on_a_stack[id])
            add_source_of(draft, site);
    }
    free(instructions);
    return json_pack("{so so so so}", "firstLine", hl_packed_json(&first_line), "depth",
                     hl_packed_json(&depth), "loop", hl_packed_json(&loop), "instruction",
                     hl_packed_json(&instruction));
}

static json_t *stacks_json(const struct hl_model *model)
{
    hl_packed caller = {}, site = {}, folded = {}, activity = {}, cut_off = {};

    HL_EACH(stack, model->stacks) {
        hl_pack_id(&caller, stack->caller);
        hl_pack_id(&site, stack->site);
        hl_pack_id(&folded, stack->folded);
        hl_pack(&activity, stack->activity);
        hl_pack(&cut_off, stack->end != HL_STACK_WHOLE);
    }
    return json_pack("{so so so so so}", "caller", hl_packed_json(&caller), "site",
                     hl_packed_json(&site), "folded", hl_packed_json(&folded), "activity",
                     hl_packed_json(&activity), "cutOff", hl_packed_json(&cut_off));
}

static void add_names(struct hl_run_draft *draft)
{
    const struct hl_model *model = draft->model;
    json_t *activities = json_array(), *ranks = json_array(), *regions = json_array();

    for (int activity = 0; activity < HL_ACTIVITY_COUNT; activity++)
        json_array_append_new(activities, json_string(hl_activity_name(activity)));
    HL_EACH(rank, model->ranks)
        json_array_append_new(ranks, json_integer(rank->number));
    HL_EACH(region, model->regions)
        json_array_append_new(regions, json_pack("{so so so}", "name", hl_json_text(region->name),
                                                 "path", hl_json_text(region->path), "parent",
                                                 hl_id_json(region->parent)));
    hl_json_set(draft->run, "name", hl_json_text(model->path));
    hl_json_set(draft->run, "event", hl_json_text(model->event));
    hl_json_set(draft->run, "activities", activities);
    hl_json_set(draft->run, "ranks", ranks);
    hl_json_set(draft->run, "regions", regions);
    hl_json_set(draft->run, "modules", modules_json(model));
    hl_json_set(draft->run, "functions", functions_json(draft));
}

json_t *hl_run_json(struct hl_page *page, const struct hl_model *model)
{
    struct hl_run_draft draft = {page, model, site_use(model), .run = json_object(),
                                 .files = json_array()};

    hl_draft_summary(&draft);
    add_names(&draft);
    add_lines(&draft);
    hl_draft_loops(&draft);
    hl_json_set(draft.run, "sites", sites_json(&draft));
    hl_json_set(draft.run, "stacks", stacks_json(model));
    hl_draft_samples(&draft);
    hl_json_set(draft.run, "files", draft.files);

    free(draft.sites.on_a_stack);
    free(draft.sites.weight);
    hl_strings_free(&draft.paths);
    hl_map_free(&draft.loop_ids);
    return draft.run;
}

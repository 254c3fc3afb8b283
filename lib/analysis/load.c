#include "analysis/load.h"

#include "analysis/activity.h"
#include "analysis/load/filters.h"
#include "analysis/load/loader.h"
#include "analysis/load/plan.h"
#include "analysis/load/problems.h"
#include "base/figures.h"
#include "base/progress.h"
#include "settings/parse.h"

static struct hl_loader start_loading(const struct hl_load_options *options)
{
    const struct hl_filters *filters = &options->filters;
    struct hl_model *model = hl_model_new(options->symbols);

    model->narrowed = filters->thread || filters->region || filters->from || filters->to;
    return (struct hl_loader){
        .model = model,
        .options = options,
        .pool.model = model,
        .windowed = filters->from || filters->to,
        .to_unix_ns = UINT64_MAX,
    };
}

/* The model is not freed. */
static void stop_loading(struct hl_loader *loader)
{
    hl_pool_free(&loader->pool);
    free(loader->payloads.put_off.at);
    hl_map_free(&loader->regions);
    free(loader->region_passes.at);
    free(loader->thread_ids.at);
    free(loader->region_ids.at);
    free(loader->window_tallies.at);
}

/* READER has just read PART. */
static void load_part(struct hl_loader *loader, const struct hl_planned_part *part,
                      const struct hl_reader *reader)
{
    struct hl_model *model = loader->model;

    if (hl_part_process(&reader->part)) {
        size_t before = model->processes.count;
        hl_load_process(loader, &reader->part, reader->name);
        hl_payloads_after_process(&loader->payloads, model, model->processes.count > before);
    } else if (loader->options->parts & HL_LOAD_NAMES) {
        hl_payloads_offer(&loader->payloads, &loader->pool, part, reader);
    }
}

/* Reads each file once. That works if the files are of one run and in order, as they mostly are.
 * Otherwise it returns false, and leaves a model that is of no use. */
static bool load_in_one_pass(struct hl_loader *loader, const struct hl_inputs *inputs,
                             hl_plan *plan)
{
    struct hl_progress progress = hl_progress_start("reading profiles", inputs->files.count);
    struct hl_reader reader = {};
    bool on_track = true;

    for (hl_id input = 0; on_track && input < inputs->files.count; input++) {
        size_t before = plan->count;
        hl_open_input(&reader, &inputs->files.at[input]);
        while (hl_reader_next(&reader) && (on_track = hl_plan_part(plan, &reader, input)))
            load_part(loader, &plan->at[plan->count - 1], &reader);
        if (reader.failed) {
            on_track = plan->count == before;
            hl_add_problem(loader->model, HL_PROBLEM_DAMAGED, "%s", reader.error.text);
        }
        hl_progress_show(&progress, input);
    }
    hl_progress_end(&progress);
    hl_reader_free(&reader);
    return on_track;
}

static void load_by_plan(struct hl_loader *loader, const struct hl_inputs *inputs,
                         const hl_plan *plan)
{
    struct hl_progress progress = hl_progress_start("reading profiles", plan->count);
    struct hl_reader reader = {};

    HL_EACH(part, *plan) {
        if (hl_read_planned(&reader, inputs, part))
            load_part(loader, part, &reader);
        else
            hl_add_problem(loader->model, HL_PROBLEM_DAMAGED, "%s", reader.error.text);
        hl_progress_show(&progress, (uint64_t)(part - plan->at));
    }
    hl_progress_end(&progress);
    hl_reader_free(&reader);
}

static bool set_window(struct hl_loader *loader, struct hl_error *error)
{
    struct hl_model *model = loader->model;
    const struct hl_filters *filters = &loader->options->filters;
    uint64_t to_at;

    hl_filter_window(filters, &model->from_at, &to_at);
    if (model->from_at && model->from_at >= model->elapsed_ns)
        return hl_fail(error, "--from %s is past the end of the run, which took %s", filters->from,
                       hl_show_seconds((double)model->elapsed_ns / 1e9).text);
    loader->from_unix_ns = model->start_unix_ns + model->from_at;
    if (to_at < model->elapsed_ns) {
        model->to_at = to_at;
        loader->to_unix_ns = model->start_unix_ns + to_at;
    }
    return true;
}

/* Threads past the runtime's limits have no timeline. Even a full one lacks its last few samples.
 */
static void mention_unmarked_samples(const struct hl_loader *loader)
{
    double counted = (double)loader->counted_weight, marked = (double)loader->marked_weight;

    if (loader->windowed && marked < 0.98 * counted)
        hl_add_problem(loader->model, HL_PROBLEM_LEFT_OUT,
                       "%s of the run's samples are not on its timeline, and so in no window",
                       hl_show_share(1 - marked / counted).text);
}

static bool read_inputs(struct hl_loader *loader, const struct hl_inputs *inputs, hl_plan *plan,
                        struct hl_error *error)
{
    const char *ranks = loader->options->filters.rank;

    /* A window counts from the job's start, which only a survey can tell beforehand. */
    if (!loader->windowed && load_in_one_pass(loader, inputs, plan))
        return hl_describe_job(plan, inputs, ranks, loader->model, error);
    stop_loading(loader);
    hl_model_free(loader->model);
    *loader = start_loading(loader->options);
    plan->count = 0;

    hl_survey(plan, inputs, (struct hl_range){0, inputs->files.count}, loader->model);
    hl_settle_plan(plan, inputs, loader->model);
    if (!hl_describe_job(plan, inputs, ranks, loader->model, error) || !set_window(loader, error))
        return false;
    load_by_plan(loader, inputs, plan);
    mention_unmarked_samples(loader);
    return true;
}

static bool has_wanted_rank(const hl_plan *plan, const char *ranks)
{
    HL_EACH(part, *plan)
        if (!part->symbols && (!ranks || hl_ranks_contain(ranks, part->rank)))
            return true;
    return false;
}

static bool has_wanted_region(const struct hl_loader *loader)
{
    HL_EACH(passes, loader->region_passes)
        if (*passes)
            return true;
    return !loader->options->filters.region;
}

static bool check_that_filters_match(const struct hl_loader *loader, const hl_plan *plan,
                                     struct hl_error *error)
{
    const struct hl_model *model = loader->model;
    const struct hl_filters *filters = &loader->options->filters;

    if (!has_wanted_rank(plan, filters->rank))
        return hl_fail(error, "--rank %s: no such rank has a profile here; the job has %s",
                       filters->rank, hl_show_counted(model->rank_count, "rank").text);
    if (!model->processes.count && filters->thread)
        return hl_fail(error,
                       "--thread %s: no such thread; `hotline report --by thread` lists them",
                       filters->thread);
    if (!model->processes.count)
        return hl_fail(error, "%s: the profiles changed while they were being read", model->path);
    if (!has_wanted_region(loader))
        return hl_fail(error, "--region %s: no such region; %s", filters->region,
                       model->regions.count ? "`hotline report --by region` lists them"
                                            : "the run has none");
    return true;
}

static void count_from_the_start(struct hl_model *model)
{
    uint64_t start = model->start_unix_ns;

    HL_EACH(process, model->processes)
        process->started_at -= start;
    HL_EACH(thread, model->threads) {
        thread->started_at -= start;
        thread->ended_at -= start;
    }
    HL_EACH(mark, model->marks) {
        mark->since_at -= start;
        mark->at -= start;
    }
    HL_EACH(span, model->spans) {
        span->entered_at -= start;
        span->left_at -= start;
    }
}

static void load_names(struct hl_loader *loader, const struct hl_inputs *inputs)
{
    hl_pool_resolve(&loader->pool);
    hl_payloads_fill_gaps(&loader->payloads, &loader->pool, inputs);
    hl_mention_lost_modules(loader->model);
    hl_name_sites(loader->model);
    hl_classify_stacks(loader->model);
}

static struct hl_model *load(const struct hl_inputs *inputs, const struct hl_load_options *options,
                             struct hl_error *error)
{
    struct hl_loader loader = start_loading(options);
    hl_plan plan = {};
    bool loaded = hl_check_filters(&options->filters, error) &&
                  read_inputs(&loader, inputs, &plan, error) &&
                  check_that_filters_match(&loader, &plan, error);

    if (loaded) {
        count_from_the_start(loader.model);
        hl_judge_endings(loader.model);
    }
    if (loaded && options->parts & HL_LOAD_NAMES)
        load_names(&loader, inputs);
    free(plan.at);
    stop_loading(&loader);
    if (loaded)
        return loader.model;
    hl_model_free(loader.model);
    return nullptr;
}

struct hl_model *hl_model_load(char *const *paths, size_t path_count,
                               const struct hl_load_options *options, struct hl_error *error)
{
    struct hl_inputs inputs = {.wants_dumps = options->parts & HL_LOAD_DUMPS};
    struct hl_model *model =
        hl_find_inputs(&inputs, paths, path_count, error) ? load(&inputs, options, error) : nullptr;

    hl_inputs_free(&inputs);
    return model;
}

struct hl_model *hl_model_load_images(const struct hl_image *images, size_t image_count,
                                      const struct hl_load_options *options, struct hl_error *error)
{
    struct hl_inputs inputs = {};

    for (const struct hl_image *image = images; image < images + image_count; image++) {
        HL_PUSH(inputs.arguments, image->name);
        HL_PUSH(inputs.files, (struct hl_input){image->name, HL_NONE, image});
    }
    struct hl_model *model = load(&inputs, options, error);
    hl_inputs_free(&inputs);
    return model;
}

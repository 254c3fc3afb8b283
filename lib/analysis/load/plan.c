#include "analysis/load/plan.h"

#include "analysis/load/problems.h"
#include "analysis/load/runs.h"
#include "base/figures.h"
#include "base/progress.h"
#include "settings/parse.h"

static int compare_processes(const struct hl_planned_part *a, const struct hl_planned_part *b)
{
    if (a->rank != b->rank)
        return HL_COMPARE(a->rank, b->rank);
    if (a->primary != b->primary)
        return b->primary - a->primary;
    if (a->start_unix_ns != b->start_unix_ns)
        return HL_COMPARE(a->start_unix_ns, b->start_unix_ns);
    return HL_COMPARE(a->pid, b->pid);
}

static int compare_parts(const void *left, const void *right)
{
    const struct hl_planned_part *a = left, *b = right;
    int order = a->shared != b->shared ? a->shared - b->shared : compare_processes(a, b);

    if (order)
        return order;
    return a->input != b->input ? HL_COMPARE(a->input, b->input) : HL_COMPARE(a->offset, b->offset);
}

bool hl_plan_part(hl_plan *plan, const struct hl_reader *reader, hl_id input)
{
    const struct hl_process_record *process = hl_part_process(&reader->part);
    const struct hl_planned_part *last = plan->count ? &plan->at[plan->count - 1] : nullptr;
    struct hl_planned_part part = {.shared = true};
    bool in_order = true;

    if (process) {
        part = (struct hl_planned_part){
            .run_id = reader->header.run_id,
            .start_unix_ns = process->start_unix_ns,
            .elapsed_ns = process->elapsed_ns,
            .rank = process->rank,
            .rank_count = process->rank_count,
            .pid = process->pid,
            .primary = process->flags & HL_PROCESS_PRIMARY,
            .alone = reader->part.offset == sizeof reader->header,
            .snapshot = reader->image || reader->part.refs[HL_RECORD_POSITION].count,
        };
        in_order = !last || (!last->shared && last->run_id == part.run_id &&
                             compare_processes(last, &part) < 0);
    } else if (last && last->input == input) {
        part = *last;
    }
    part.input = input;
    part.offset = reader->part.offset;
    part.size = reader->part.size;
    part.symbols = !process;
    HL_PUSH(*plan, part);
    return in_order;
}

void hl_survey(hl_plan *plan, const struct hl_inputs *inputs, struct hl_range range,
               struct hl_model *model)
{
    struct hl_progress progress = hl_progress_start("checking profiles", range.count);
    struct hl_reader reader = {};

    for (hl_id input = range.first; input < range.first + range.count; input++) {
        size_t sound = plan->count;
        hl_open_input(&reader, &inputs->files.at[input]);
        while (hl_reader_next(&reader))
            hl_plan_part(plan, &reader, input);
        if (reader.failed) {
            plan->count = sound;
            hl_add_problem(model, HL_PROBLEM_DAMAGED, "%s", reader.error.text);
        }
        hl_progress_show(&progress, input - range.first);
    }
    hl_progress_end(&progress);
    hl_reader_free(&reader);
}

/* Parts of size 0 are dropped. */
static void close_gaps(hl_plan *plan)
{
    size_t kept = 0;

    HL_EACH(part, *plan)
        if (part->size)
            plan->at[kept++] = *part;
    plan->count = kept;
}

static void drop_older_runs(hl_plan *plan, const struct hl_inputs *inputs, struct hl_model *model)
{
    /* The parts of a folder lie together. */
    for (size_t first = 0, end = 0; first < plan->count; first = end) {
        hl_id folder = inputs->files.at[plan->at[first].input].folder;
        while (end < plan->count && inputs->files.at[plan->at[end].input].folder == folder)
            end++;
        size_t runs = folder == HL_NONE ? 1 : hl_keep_newest_run(plan->at + first, end - first);
        if (runs > 1)
            hl_add_problem(model, HL_PROBLEM_OLDER_RUNS,
                           "%s holds %s; this is the newest. Name an older run's files to see it",
                           inputs->arguments.at[folder], hl_show_counted(runs, "run").text);
    }
    close_gaps(plan);
}

/* A merged file may lie beside the profiles that it was made from, perhaps while they still grew.
 */
static void drop_repeats(hl_plan *plan, const struct hl_inputs *inputs, struct hl_model *model)
{
    struct hl_map kept = {};
    const char *example = nullptr;
    size_t repeats = 0;

    HL_EACH(part, *plan) {
        if (part->symbols || part->snapshot)
            continue;
        hl_id *id = hl_map_slot(&kept, part->start_unix_ns, (uint64_t)part->rank << 32 | part->pid);
        struct hl_planned_part *dropped = part;
        if (*id == HL_NONE || plan->at[*id].elapsed_ns < part->elapsed_ns) {
            dropped = *id == HL_NONE ? nullptr : &plan->at[*id];
            *id = part - plan->at;
        }
        if (dropped) {
            dropped->size = 0;
            example = inputs->files.at[part->input].path;
            repeats++;
        }
    }
    if (repeats)
        hl_add_problem(model, HL_PROBLEM_LEFT_OUT, "left out %s, as in %s; each counts once",
                       hl_show_counted(repeats, "repeated process").text, example);
    close_gaps(plan);
    hl_map_free(&kept);
}

static void mention_mixed_runs(const hl_plan *plan, struct hl_model *model)
{
    struct hl_map runs = {};

    HL_EACH(part, *plan)
        if (!part->symbols && !part->snapshot)
            *hl_map_slot(&runs, part->run_id, 0) = 0;
    if (runs.count > 1)
        hl_add_problem(model, HL_PROBLEM_MIXED_RUNS, "these profiles are of %s, which are added up",
                       hl_show_counted(runs.count, "run").text);
    hl_map_free(&runs);
}

void hl_settle_plan(hl_plan *plan, const struct hl_inputs *inputs, struct hl_model *model)
{
    drop_older_runs(plan, inputs, model);
    drop_repeats(plan, inputs, model);
    mention_mixed_runs(plan, model);
    HL_SORT(*plan, compare_parts);
}

static void keep_ranks_in(const char *list, hl_numbers *ranks)
{
    size_t kept = 0;

    HL_EACH(rank, *ranks)
        if (hl_ranks_contain(list, *rank))
            ranks->at[kept++] = *rank;
    ranks->count = kept;
}

/* A rank that ENABLED_PROC left out is not missing. */
static void keep_enabled_ranks(const hl_plan *plan, const struct hl_inputs *inputs,
                               hl_numbers *ranks)
{
    const struct hl_planned_part *first = plan->at;
    struct hl_reader reader = {};

    while (first->symbols)
        first++;
    if (hl_read_planned(&reader, inputs, first)) {
        const struct hl_note_record *enabled = hl_part_note(&reader.part, HL_NOTE_RANKS);
        if (enabled && !hl_check_ranks(enabled->bytes))
            keep_ranks_in(enabled->bytes, ranks);
    }
    hl_reader_free(&reader);
}

static void mention_missing_ranks(const hl_plan *plan, const struct hl_inputs *inputs,
                                  const char *ranks, struct hl_model *model)
{
    hl_numbers missing = {};
    size_t next = 0;

    for (uint32_t rank = 0; rank < model->rank_count; rank++) {
        while (next < plan->count && (plan->at[next].symbols || plan->at[next].rank < rank))
            next++;
        if (next == plan->count || plan->at[next].rank != rank)
            HL_PUSH(missing, rank);
    }
    if (ranks)
        keep_ranks_in(ranks, &missing);
    if (missing.count)
        keep_enabled_ranks(plan, inputs, &missing);
    if (missing.count)
        hl_add_problem(model, HL_PROBLEM_MISSING, "missing from this job of %s: %s",
                       hl_show_counted(model->rank_count, "rank").text,
                       hl_show_ranks(model, &missing));
    free(missing.at);
}

static bool fail_without_processes(const struct hl_inputs *inputs, const struct hl_model *model,
                                   struct hl_error *error)
{
    if (model->problems.count > 1)
        return hl_fail(error, "%s (and %s cannot be read either)", model->problems.at->text,
                       hl_show_counted(model->problems.count - 1, "more file").text);
    if (model->problems.count)
        return hl_fail(error, "%s", model->problems.at->text);
    return hl_fail(error, "%s: it holds no process",
                   inputs->files.count ? inputs->files.at->path : "the input");
}

bool hl_describe_job(const hl_plan *plan, const struct hl_inputs *inputs, const char *ranks,
                     struct hl_model *model, struct hl_error *error)
{
    uint64_t start = UINT64_MAX, end = 0;
    size_t processes = 0;
    bool from_folder = false;

    HL_EACH(part, *plan) {
        bool starts_file = part->offset == sizeof(struct hl_header);
        model->file_count += starts_file;
        model->file_bytes += part->size + (starts_file ? part->offset : 0);
        if (part->symbols)
            continue;
        processes++;
        from_folder |= inputs->files.at[part->input].folder != HL_NONE;
        start = HL_MIN(start, part->start_unix_ns);
        end = HL_MAX(end, part->start_unix_ns + part->elapsed_ns);
        model->rank_count = HL_MAX(model->rank_count, HL_MAX(part->rank_count, part->rank + 1));
        model->run_id = part->run_id;
    }
    if (!processes)
        return fail_without_processes(inputs, model, error);
    model->path = hl_intern(&model->strings, inputs->arguments.at[0]);
    model->start_unix_ns = start;
    model->to_at = model->elapsed_ns = end - start;
    /* Who names one rank's file knows that there are others. */
    if (from_folder || processes > 1 || model->problems.count)
        mention_missing_ranks(plan, inputs, ranks, model);
    return true;
}

bool hl_read_planned(struct hl_reader *reader, const struct hl_inputs *inputs,
                     const struct hl_planned_part *part)
{
    const struct hl_input *input = &inputs->files.at[part->input];

    if (reader->name != input->path || input->image)
        hl_open_input(reader, input);
    return hl_reader_reread(reader, part->offset, part->size);
}

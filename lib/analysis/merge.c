/* A merged file is the processes of its inputs end to end, and then their symbols. The plan tells
 * where each process goes, so all members write their shares into the file at once. */
#include "analysis/merge.h"

#include "analysis/load/problems.h"
#include "analysis/merge/agree.h"
#include "analysis/merge/code.h"
#include "base/figures.h"
#include "base/output.h"
#include "base/progress.h"
#include "base/text.h"
#include "format/writer.h"

#include <errno.h>
#include <libiberty/libiberty.h>
#include <string.h>
#include <unistd.h>

struct merge {
    const struct hl_merge_request *request;
    const struct hl_team *team;
    struct hl_inputs inputs;
    hl_plan plan;
    struct hl_stack_pool pool; /* its model holds the job's facts and problems, but no samples */
    struct hl_output output;   /* the leader's */
    struct hl_checksum checksum;
    struct hl_error error;
};

static struct hl_message pack_error(void *state)
{
    const struct hl_error *error = state;
    struct hl_message text = {};

    hl_message_add(&text, error, sizeof *error);
    return text;
}

static void absorb_error(void *state, const struct hl_message *text)
{
    struct hl_error *error = state;

    if (!error->text[0])
        memcpy(error, text->at, sizeof *error);
}

/* If some member did not, the leader gets the error of the first. */
static bool all_succeed(struct merge *merge, bool succeeded)
{
    uint64_t failures = !succeeded;

    hl_team_sum(merge->team, &failures, 1);
    if (failures)
        hl_team_reduce(merge->team, pack_error, absorb_error, &merge->error);
    return !failures;
}

static bool open_output(struct merge *merge)
{
    const char *path = merge->request->output_path;

    /* `hotline merge -o *.hotline` must not cost rank 0 its profile. */
    if (hl_starts_with(lbasename(path), "pc_hits_") && access(path, F_OK) == 0)
        return hl_fail(&merge->error, "%s is a rank's own file; give -o another name", path);
    if (!hl_output_open(&merge->output, path, &merge->error))
        return false;
    if (merge->output.draft_path)
        return true;
    hl_output_discard(&merge->output);
    return hl_fail(&merge->error, "cannot write %s: a merged profile needs a regular file", path);
}

/* The size of the processes in the first COUNT parts of the plan. */
static uint64_t size_of_processes(const hl_plan *plan, size_t count)
{
    uint64_t size = 0;

    for (size_t i = 0; i < count; i++)
        size += plan->at[i].symbols ? 0 : plan->at[i].size;
    return size;
}

static bool fail_to_write(struct merge *merge)
{
    return hl_fail(&merge->error, "cannot write %s: %s%s", merge->request->output_path,
                   strerror(errno), errno == ENOENT ? "; all ranks must see its folder" : "");
}

static bool copy_share(struct merge *merge, struct hl_range share, FILE *stream)
{
    struct hl_progress progress = hl_progress_start("merging", share.count);
    struct hl_reader reader = {};
    const struct hl_part *part = &reader.part;
    bool copied = true;

    for (hl_id i = 0; copied && i < share.count; i++) {
        copied = hl_read_planned(&reader, &merge->inputs, &merge->plan.at[share.first + i]) ||
                 hl_fail(&merge->error, "%s", reader.error.text);
        if (copied)
            hl_collect_code(&merge->pool, &reader);
        if (copied && hl_part_process(part)) {
            hl_checksum_add(&merge->checksum, part->bytes, part->size);
            copied = fwrite(part->bytes, part->size, 1, stream) == 1 || fail_to_write(merge);
        }
        hl_progress_show(&progress, i);
    }
    hl_progress_end(&progress);
    hl_reader_free(&reader);
    return copied;
}

/* Adds up the checksums of the shares. The second sum counts each word once for every word from
 * there to the end, so a share's words count again for all that follows the share. */
static void join_checksums(struct merge *merge, struct hl_range share)
{
    uint64_t bytes_after = size_of_processes(&merge->plan, merge->plan.count) -
                           size_of_processes(&merge->plan, share.first + share.count);
    struct hl_checksum *own = &merge->checksum;
    uint64_t sums[] = {own->words, own->sums + own->words * (bytes_after / sizeof(uint64_t))};

    hl_team_sum(merge->team, sums, HL_COUNT_OF(sums));
    *own = (struct hl_checksum){sums[0], sums[1]};
}

static bool copy_processes(struct merge *merge)
{
    struct hl_range share = hl_team_share(merge->team, merge->plan.count);
    off_t offset = (off_t)(sizeof(struct hl_header) + size_of_processes(&merge->plan, share.first));
    struct hl_message draft = {};

    if (merge->team->rank == 0)
        hl_message_add(&draft, merge->output.draft_path, strlen(merge->output.draft_path) + 1);
    hl_team_broadcast(merge->team, &draft);

    FILE *stream = fopen(draft.at, "r+e");
    bool copied = stream && fseeko(stream, offset, SEEK_SET) == 0 ? copy_share(merge, share, stream)
                                                                  : fail_to_write(merge);
    /* Closing is what makes a network filesystem take the data. */
    if (stream && fclose(stream) != 0 && copied)
        copied = fail_to_write(merge);
    free(draft.at);
    join_checksums(merge, share);
    return copied;
}

/* The leader's part: resolves what no input has named, and adds the symbols and the header. */
static void finish_file(struct merge *merge)
{
    struct hl_model *model = merge->pool.model;
    struct hl_writer symbols = {};
    struct hl_header header;
    uint64_t end = sizeof header + size_of_processes(&merge->plan, merge->plan.count);

    hl_pool_resolve(&merge->pool);
    hl_mention_lost_modules(model);
    hl_resolver_encode(model->resolver, hl_write_symbols, &symbols);
    hl_writer_finish(&symbols);

    const char *records = symbols.bytes.at + sizeof header;
    size_t size = symbols.bytes.count - sizeof header;
    hl_checksum_add(&merge->checksum, records, size);
    header = hl_make_header(model->run_id, end + size, &merge->checksum);
    fwrite(&header, sizeof header, 1, merge->output.stream);
    fseeko(merge->output.stream, (off_t)end, SEEK_SET);
    fwrite(records, 1, size, merge->output.stream);
    hl_writer_free(&symbols);
}

static bool fill_file(struct merge *merge)
{
    struct hl_model *model = merge->pool.model;
    bool leads = merge->team->rank == 0;

    hl_agree_on_inputs(&merge->inputs, merge->team);
    hl_agree_on_plan(&merge->plan, &merge->inputs, model, merge->team);
    bool described =
        !leads || hl_describe_job(&merge->plan, &merge->inputs, nullptr, model, &merge->error);
    if (!all_succeed(merge, described) || !all_succeed(merge, copy_processes(merge)))
        return false;
    hl_reduce_code(&merge->pool, merge->team);
    if (leads)
        finish_file(merge);
    hl_model_say_problems(model);
    return true;
}

static bool lead(struct merge *merge)
{
    const struct hl_merge_request *request = merge->request;
    bool ready =
        hl_find_inputs(&merge->inputs, request->paths, request->path_count, &merge->error) &&
        open_output(merge);

    if (!all_succeed(merge, ready))
        return false;
    if (fill_file(merge))
        return hl_output_commit(&merge->output, &merge->error);
    hl_output_discard(&merge->output);
    return false;
}

static void say_what_was_made(const struct merge *merge)
{
    size_t processes = 0;

    HL_EACH(part, merge->plan)
        processes += !part->symbols;
    hl_say("merged %s into %s", hl_show_counted(processes, "process").text,
           merge->request->output_path);
}

bool hl_merge(const struct hl_merge_request *request, const struct hl_team *team)
{
    struct merge merge = {request, team, .pool.model = hl_model_new(request->symbols)};
    bool leads = team->rank == 0;
    bool merged = leads ? lead(&merge) : all_succeed(&merge, true) && fill_file(&merge);

    if (leads && merged)
        say_what_was_made(&merge);
    else if (leads)
        hl_say("%s", merge.error.text);
    hl_model_free(merge.pool.model);
    hl_pool_free(&merge.pool);
    free(merge.plan.at);
    hl_inputs_free(&merge.inputs);
    return merged;
}

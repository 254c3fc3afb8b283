#include "views/resolve.h"

#include "analysis/load.h"
#include "base/figures.h"
#include "base/output.h"
#include "base/progress.h"
#include "base/text.h"
#include "format/reader.h"
#include "format/writer.h"
#include "views/hits.h"

#include <libiberty/libiberty.h>
#include <string.h>

struct payload {
    void *bytes;
    size_t size;
};

struct batch {
    struct hl_model *model;
    struct hl_strings paths; /* of the targets, by their first index */
    hl_ids *processes;       /* by the id of a path */
    HL_VECTOR(struct payload) payloads;
    bool shares_symbols;
};

static void keep_payload(const void *bytes, size_t size, void *context)
{
    struct batch *batch = context;
    HL_PUSH(batch->payloads, (struct payload){xmemdup(bytes, size, size), size});
}

static void write_payloads(const struct batch *batch, struct hl_writer *writer)
{
    HL_EACH(payload, batch->payloads)
        hl_write_symbols(payload->bytes, payload->size, writer);
}

static bool write_text(const struct batch *batch, const struct hl_resolve_target *target,
                       hl_ids processes, struct hl_error *error)
{
    size_t length = strlen(target->profile);
    struct hl_output output;

    if (hl_ends_with(target->profile, HL_PROFILE_SUFFIX))
        length -= strlen(HL_PROFILE_SUFFIX);
    char *beside = xasprintf("%.*s.txt", (int)length, target->profile);
    bool opened = hl_output_open(&output, target->text ? target->text : beside, error);
    free(beside);
    if (!opened)
        return false;
    HL_EACH(process, processes)
        hl_print_hits(output.stream, batch->model, &batch->model->processes.at[*process], false);
    return hl_output_commit(&output, error);
}

static bool rewrite_profile(const struct batch *batch, const char *path, struct hl_error *error)
{
    struct hl_writer writer = {};
    bool written = hl_write_processes_of(&writer, path, error);

    write_payloads(batch, &writer);
    written = written && hl_writer_save(&writer, path, error);
    hl_writer_free(&writer);
    return written;
}

static bool has_payload(const struct batch *batch, const struct hl_symbols_record *record)
{
    HL_EACH(payload, batch->payloads)
        if (payload->size == record->size && !memcmp(payload->bytes, record->bytes, record->size))
            return true;
    return false;
}

/* What the file has stays in it, as other profiles in the folder may rely on that. */
static bool write_shared_symbols(const struct batch *batch, const char *profile,
                                 struct hl_error *error)
{
    char *path =
        xasprintf("%.*s" HL_SHARED_SYMBOLS_NAME, (int)(lbasename(profile) - profile), profile);
    struct hl_reader reader = {};
    struct hl_writer writer = {};

    for (bool opened = hl_reader_open(&reader, path); opened && hl_reader_next(&reader);)
        if (hl_part_symbols(&reader.part) && !has_payload(batch, hl_part_symbols(&reader.part)))
            hl_write_part(&writer, &reader.part);
    write_payloads(batch, &writer);
    bool written = hl_writer_save(&writer, path, error);
    hl_writer_free(&writer);
    hl_reader_free(&reader);
    free(path);
    return written;
}

static bool lie_in_one_folder(const struct hl_resolve_target *targets, size_t count)
{
    size_t length = lbasename(targets->profile) - targets->profile;

    for (const struct hl_resolve_target *target = targets; target < targets + count; target++)
        if (lbasename(target->profile) != target->profile + length ||
            strncmp(target->profile, targets->profile, length) != 0)
            return false;
    return true;
}

static hl_id path_id(struct batch *batch, const char *path)
{
    return hl_intern_id(&batch->paths, path, strlen(path));
}

static bool load(struct batch *batch, const struct hl_resolve_target *targets, size_t count,
                 const struct hl_symbol_options *options, struct hl_error *error)
{
    bool any_finished = false;

    for (size_t i = 0; i < count; i++) {
        path_id(batch, targets[i].profile);
        any_finished |= !targets[i].live;
    }
    batch->processes = XCNEWVEC(hl_ids, count);
    batch->model =
        hl_model_load(batch->paths.texts.at, batch->paths.texts.count,
                      &(struct hl_load_options){.parts = HL_LOAD_NAMES, .symbols = options}, error);
    if (!batch->model)
        return false;
    HL_EACH(process, batch->model->processes) {
        hl_id id = path_id(batch, process->path);
        if (id < count)
            HL_PUSH(batch->processes[id], process - batch->model->processes.at);
    }
    if (any_finished)
        hl_resolver_encode(batch->model->resolver, keep_payload, batch);
    batch->shares_symbols = count > HL_MOST_SELF_CONTAINED && lie_in_one_folder(targets, count);
    return true;
}

static void free_batch(struct batch *batch, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(batch->processes[i].at);
    HL_EACH(payload, batch->payloads)
        free(payload->bytes);
    if (batch->model)
        hl_model_free(batch->model);
    hl_strings_free(&batch->paths);
    free(batch->processes);
    free(batch->payloads.at);
}

static bool finish(struct batch *batch, const struct hl_resolve_target *target, hl_ids processes,
                   struct hl_error *error)
{
    bool stays = target->live || batch->shares_symbols;
    struct hl_error unwanted;

    HL_EACH(process, processes)
        stays |= batch->model->processes.at[*process].running;
    bool has_text = write_text(batch, target, processes, error);
    return (stays || rewrite_profile(batch, target->profile, has_text ? error : &unwanted)) &&
           has_text;
}

bool hl_resolve_profiles(const struct hl_resolve_target *targets, size_t count,
                         const struct hl_symbol_options *options, struct hl_error *error)
{
    struct batch batch = {};
    struct hl_error first, later;

    if (!count)
        return true;
    bool loaded = load(&batch, targets, count, options, &first);
    if (!loaded && count == 1) {
        free_batch(&batch, count);
        return hl_fail(error, "%s", first.text);
    }
    size_t failures =
        batch.shares_symbols && !write_shared_symbols(&batch, targets->profile, &first);
    struct hl_progress progress = hl_progress_start("writing texts", count);
    for (size_t i = 0; i < count; i++) {
        hl_ids processes = batch.processes[path_id(&batch, targets[i].profile)];
        struct hl_error *cause = failures ? &later : &first;
        /* What the job left out is damaged, or of another kind: alone, it will tell which. */
        failures += processes.count || count == 1
                        ? !finish(&batch, &targets[i], processes, cause)
                        : !hl_resolve_profiles(&targets[i], 1, options, cause);
        hl_progress_show(&progress, i);
    }
    hl_progress_end(&progress);
    free_batch(&batch, count);
    if (failures > 1)
        return hl_fail(error, "%s (and %s failed)", first.text,
                       hl_show_counted(failures - 1, "more file").text);
    return !failures || hl_fail(error, "%s", first.text);
}

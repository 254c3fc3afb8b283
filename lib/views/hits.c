#include "views/hits.h"

#include "base/figures.h"

#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <string.h>

/* The share of the hits from which a module without lines is worth a note. */
static const double HOT_MODULE = 0.05;

struct row {
    const struct hl_module *module;
    uint64_t address, hits;
    const struct hl_instruction *instruction; /* only where it has no hits */
};

typedef HL_VECTOR(struct row) row_list;

/* The executable comes first. */
static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;

    if (a->module == b->module)
        return HL_COMPARE(a->address, b->address);
    int order = HL_COMPARE(b->module->flags & HL_MODULE_EXECUTABLE,
                           a->module->flags & HL_MODULE_EXECUTABLE);
    order = order ? order : strcmp(a->module->path, b->module->path);
    return order ? order : HL_COMPARE(a->module, b->module);
}

static void sort_and_add_up(row_list *rows)
{
    size_t kept = 0;

    HL_SORT(*rows, compare_rows);
    HL_EACH(row, *rows) {
        if (kept && compare_rows(row, &rows->at[kept - 1]) == 0)
            rows->at[kept - 1].hits += row->hits;
        else
            rows->at[kept++] = *row;
    }
    rows->count = kept;
}

static row_list sampled_rows(const struct hl_model *model, struct hl_range samples)
{
    row_list rows = {};

    HL_EACH_IN(sample, model->samples, samples) {
        const struct hl_site *site = &model->sites.at[model->stacks.at[sample->stack].site];
        if (sample->hits && !sample->blocked)
            HL_PUSH(rows, (struct row){&model->modules.at[site->module], site->address,
                                       sample->hits, nullptr});
    }
    sort_and_add_up(&rows);
    return rows;
}

/* Returns how many functions cannot be listed; ERROR then has the cause for one. */
static size_t add_unsampled_rows(row_list *rows, struct hl_error *error)
{
    const struct hl_module *module = nullptr;
    uint64_t start = 0;
    size_t unlisted = 0;

    for (size_t i = 0, sampled = rows->count; i < sampled; i++) {
        struct row row = rows->at[i];
        uint64_t function = hl_symbols_locate(row.module->symbols, row.address)->function_start;
        if (!function || (row.module == module && function == start))
            continue;
        module = row.module;
        start = function;
        const struct hl_code *code = hl_symbols_code(module->symbols, row.address, error);
        unlisted += !code;
        for (size_t k = 0; code && k < code->instruction_count; k++)
            HL_PUSH(*rows,
                    (struct row){module, code->instructions[k].address, 0, &code->instructions[k]});
    }
    sort_and_add_up(rows);
    return unlisted;
}

void hl_prepare_all_hits(const struct hl_model *model)
{
    row_list rows = sampled_rows(model, (struct hl_range){0, model->samples.count});
    struct hl_error error;
    size_t unlisted = add_unsampled_rows(&rows, &error);

    if (unlisted)
        hl_say("only the sampled instructions of %s are listed: %s",
               hl_show_counted(unlisted, "function").text, error.text);
    HL_EACH(row, rows)
        hl_symbols_want(row->module->symbols, row->address, 0);
    hl_resolver_run(model->resolver);
    free(rows.at);
}

/* Pads on the left. A control character would break the row, or reach a terminal. */
static void print_text(FILE *stream, const char *text, size_t width)
{
    size_t length = strlen(text);

    for (size_t column = length; column < width; column++)
        putc_unlocked(' ', stream);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        putc_unlocked(*at < ' ' || *at == 0x7f ? '?' : *at, stream);
}

static void print_title(FILE *stream, const struct hl_model *model,
                        const struct hl_process *process)
{
    const struct hl_process_record *record = &process->record;
    double each = process->hits ? (double)process->weight / process->hits : record->period;

    fprintf(stream, "# hotline rank %u, pid %u, %" PRIu64 " hits, ", record->rank, record->pid,
            process->hits);
    if (model->event)
        fprintf(stream, "%.0f events per hit\n", each);
    else
        fprintf(stream, "%.2f ms of CPU time per hit\n", each / 1e6);
    if (process->cut_short)
        fputs("# the run was cut short; these are its samples up to then\n", stream);
    if (record->lost_hits)
        fprintf(stream, "# another %" PRIu64 " hits could not be recorded\n", record->lost_hits);
}

static void print_module(FILE *stream, const struct hl_module *module, double share)
{
    const struct hl_module_identity *identity = hl_symbols_identity(module->symbols);
    const char *advice = share >= HOT_MODULE ? hl_symbols_advice(module->symbols) : nullptr;

    fputs("# module ", stream);
    print_text(stream, module->path, 0);
    fprintf(stream, "%s%s\n", identity->build_id_size ? " build-id " : "",
            hl_build_id_text(identity->build_id, identity->build_id_size).text);
    if (advice) {
        fprintf(stream, "# no lines for %s of the hits: ", hl_show_share(share).text);
        print_text(stream, advice, 0);
        putc('\n', stream);
    }
}

static void print_row(FILE *stream, const struct row *row)
{
    struct hl_source_frame frame = hl_symbols_locate(row->module->symbols, row->address)->frames[0];

    /* Without the binary, an unsampled instruction has only the line that came with its code. */
    if (!row->hits && !frame.line) {
        frame.file = row->instruction->file;
        frame.line = row->instruction->line;
    }
    fprintf(stream, "0x%" PRIx64 ": %9" PRIu64 " ", row->address, row->hits);
    print_text(stream, frame.file ? lbasename(frame.file) : "??", 18);
    fprintf(stream, ": %5u: ", frame.line);
    print_text(stream, frame.function->named ? frame.function->name : "??", 19);
    putc_unlocked('\n', stream);
}

/* Prints the rows of one module, from FIRST on, and returns the row after them. */
static const struct row *print_module_rows(FILE *stream, const struct row *first,
                                           const struct row *end, uint64_t all_hits)
{
    const struct row *stop = first;
    uint64_t hits = 0;

    for (; stop < end && stop->module == first->module; stop++)
        hits += stop->hits;
    print_module(stream, first->module, (double)hits / all_hits);
    for (const struct row *row = first; row < stop; row++)
        print_row(stream, row);
    return stop;
}

void hl_print_hits(FILE *stream, const struct hl_model *model, const struct hl_process *process,
                   bool all)
{
    row_list rows = sampled_rows(model, process->samples);

    if (all)
        add_unsampled_rows(&rows, nullptr);
    print_title(stream, model, process);
    for (const struct row *row = rows.at; rows.count && row < rows.at + rows.count;)
        row = print_module_rows(stream, row, rows.at + rows.count, process->hits);
    free(rows.at);
}

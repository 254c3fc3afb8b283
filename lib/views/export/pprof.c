#include "views/export/costs.h"
#include "views/export/protobuf.h"

#include <libiberty/libiberty.h>
#include <zlib.h>

/* Field numbers, from profile.proto. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_TIME_NANOS = 9,
    PROFILE_DURATION_NANOS,
    PROFILE_PERIOD_TYPE,
    PROFILE_PERIOD,
    PROFILE_DEFAULT_SAMPLE_TYPE = 14,
};
enum { VALUE_TYPE = 1, VALUE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };
enum {
    MAPPING_ID = 1,
    MAPPING_LIMIT = 3,
    MAPPING_FILE = 5,
    MAPPING_BUILD_ID,
    MAPPING_HAS_FUNCTIONS,
    MAPPING_HAS_INLINE_FRAMES = 10,
};
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_LINE };

enum { FLUSH_SIZE = 1 << 16, GZIP_WINDOW_BITS = MAX_WBITS + 16, GZIP_MEMORY_LEVEL = 8 };

/* pprof's ids start at 1. A module's and a site's are ours plus one. */
struct writer {
    const struct hl_export *export;
    const struct hl_model *model;
    z_stream gzip;
    hl_byte_vector profile, part, subpart; /* messages in the making, from the outside in */
    struct hl_strings strings;
    struct hl_map functions; /* by our function and a file: pprof's lines have no file */
    hl_id *locations;        /* by site; HL_NONE until a sample uses it */
};

static void compress_profile(struct writer *writer, int flush)
{
    unsigned char chunk[FLUSH_SIZE];

    writer->gzip.next_in = writer->profile.at;
    writer->gzip.avail_in = writer->profile.count;
    do {
        writer->gzip.next_out = chunk;
        writer->gzip.avail_out = sizeof chunk;
        deflate(&writer->gzip, flush);
        fwrite(chunk, 1, sizeof chunk - writer->gzip.avail_out, writer->export->stream);
    } while (!writer->gzip.avail_out);
    writer->profile.count = 0;
}

static hl_id string_id(struct writer *writer, const char *text)
{
    return text ? hl_intern_id(&writer->strings, text, strlen(text)) : 0;
}

static void put_value_type(struct writer *writer, unsigned field, const char *type,
                           const char *unit)
{
    hl_put_number(&writer->part, VALUE_TYPE, string_id(writer, type));
    hl_put_number(&writer->part, VALUE_UNIT, string_id(writer, unit));
    hl_put_part(&writer->profile, field, &writer->part);
}

static void put_header(struct writer *writer)
{
    const struct hl_model *model = writer->model;
    const char *type = model->event ? model->event : "cpu";
    const char *unit = model->event ? "count" : "nanoseconds";

    put_value_type(writer, PROFILE_SAMPLE_TYPE, "samples", "count");
    put_value_type(writer, PROFILE_SAMPLE_TYPE, type, unit);
    if (model->blocked_weight)
        put_value_type(writer, PROFILE_SAMPLE_TYPE, "blocked", "nanoseconds");
    put_value_type(writer, PROFILE_PERIOD_TYPE, type, unit);
    hl_put_number(&writer->profile, PROFILE_PERIOD, model->hits ? model->weight / model->hits : 0);
    hl_put_number(&writer->profile, PROFILE_DEFAULT_SAMPLE_TYPE, string_id(writer, type));
    hl_put_number(&writer->profile, PROFILE_TIME_NANOS, model->start_unix_ns + model->from_at);
    hl_put_number(&writer->profile, PROFILE_DURATION_NANOS, model->to_at - model->from_at);
}

static void put_mapping(struct writer *writer, const struct hl_module *module)
{
    const struct hl_module_identity *identity = hl_symbols_identity(module->symbols);
    struct hl_build_id_text build_id =
        hl_build_id_text(identity->build_id, identity->build_id_size);

    hl_put_number(&writer->part, MAPPING_ID, module - writer->model->modules.at + 1);
    hl_put_number(&writer->part, MAPPING_LIMIT, 1ULL << HL_ADDRESS_BITS);
    hl_put_number(&writer->part, MAPPING_FILE, string_id(writer, module->path));
    hl_put_number(&writer->part, MAPPING_BUILD_ID, string_id(writer, build_id.text));
    /* Without all of these, pprof looks the addresses up again in whatever file it finds. */
    for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINE_FRAMES; field++)
        hl_put_number(&writer->part, field, true);
    hl_put_part(&writer->profile, PROFILE_MAPPING, &writer->part);
}

/* pprof takes the first mapping for the program. */
static void put_mappings(struct writer *writer)
{
    HL_EACH(module, writer->model->modules)
        if (module->flags & HL_MODULE_EXECUTABLE)
            put_mapping(writer, module);
    HL_EACH(module, writer->model->modules)
        if (!(module->flags & HL_MODULE_EXECUTABLE))
            put_mapping(writer, module);
}

/* Labels are text, because pprof drops one whose number is 0. */
static void put_label(struct writer *writer, const char *key, const char *text)
{
    if (!text || !*text)
        return;
    hl_put_number(&writer->subpart, LABEL_KEY, string_id(writer, key));
    hl_put_number(&writer->subpart, LABEL_TEXT, string_id(writer, text));
    hl_put_part(&writer->part, SAMPLE_LABEL, &writer->subpart);
}

static void put_labels(struct writer *writer, const struct hl_sample *sample)
{
    const struct hl_model *model = writer->model;
    const struct hl_thread *thread = &model->threads.at[sample->thread];
    char number[sizeof "4294967295"];

    sprintf(number, "%u", hl_process_of(model, sample->thread)->record.rank);
    put_label(writer, "rank", number);
    sprintf(number, "%u", thread->number);
    put_label(writer, "thread", thread->number == HL_POOLED_THREADS ? "others" : number);
    put_label(writer, "thread_name", thread->name);
    if (sample->region != HL_NONE)
        put_label(writer, "region", model->regions.at[sample->region].path);
}

static hl_id cut_off_location(const struct writer *writer)
{
    return writer->model->sites.count + 1;
}

static void put_sample(struct writer *writer, const struct hl_sample *sample)
{
    const struct hl_stack *stacks = writer->model->stacks.at;
    hl_id innermost = hl_exported_stack(writer->export, sample->stack);
    struct hl_stack_cost cost = hl_sample_cost(sample);

    for (hl_id stack = innermost; stack != HL_NONE; stack = stacks[stack].caller) {
        hl_id site = stacks[stack].site;
        hl_push_varint(&writer->subpart, writer->locations[site] = site + 1);
    }
    if (stacks[innermost].end != HL_STACK_WHOLE)
        hl_push_varint(&writer->subpart, cut_off_location(writer));
    hl_put_part(&writer->part, SAMPLE_LOCATIONS, &writer->subpart);

    hl_push_varint(&writer->subpart, cost.hits);
    hl_push_varint(&writer->subpart, cost.weight);
    if (writer->model->blocked_weight)
        hl_push_varint(&writer->subpart, cost.blocked_ns);
    hl_put_part(&writer->part, SAMPLE_VALUES, &writer->subpart);

    put_labels(writer, sample);
    hl_put_part(&writer->profile, PROFILE_SAMPLE, &writer->part);
    if (writer->profile.count >= FLUSH_SIZE)
        compress_profile(writer, Z_NO_FLUSH);
}

static hl_id function_id(struct writer *writer, const struct hl_model_function *function,
                         const char *file)
{
    hl_id *id = hl_map_slot(&writer->functions, (uintptr_t)function, (uintptr_t)file);

    if (*id == HL_NONE) {
        hl_byte_vector *message = &writer->subpart;
        *id = writer->functions.count;
        hl_put_number(message, FUNCTION_ID, *id);
        hl_put_number(message, FUNCTION_NAME, string_id(writer, function->name));
        hl_put_number(message, FUNCTION_SYSTEM_NAME, string_id(writer, function->linkage_name));
        hl_put_number(message, FUNCTION_FILE, string_id(writer, file));
        hl_put_number(message, FUNCTION_LINE, file == function->file ? function->line : 0);
        hl_put_part(&writer->profile, PROFILE_FUNCTION, message);
    }
    return *id;
}

static void put_line(struct writer *writer, hl_id function, uint32_t number)
{
    hl_put_number(&writer->subpart, LINE_FUNCTION, function);
    hl_put_number(&writer->subpart, LINE_NUMBER, number);
    hl_put_part(&writer->part, LOCATION_LINE, &writer->subpart);
}

static void put_location(struct writer *writer, hl_id id)
{
    const struct hl_model *model = writer->model;
    const struct hl_site *site = &model->sites.at[id];

    hl_put_number(&writer->part, LOCATION_ID, writer->locations[id]);
    hl_put_number(&writer->part, LOCATION_MAPPING, site->module + 1);
    hl_put_number(&writer->part, LOCATION_ADDRESS, site->address);
    HL_EACH_IN(line_id, model->inline_lines, site->lines) {
        const struct hl_line *line = &model->lines.at[*line_id];
        put_line(writer, function_id(writer, &model->functions.at[line->function], line->file),
                 line->number);
    }
    hl_put_part(&writer->profile, PROFILE_LOCATION, &writer->part);
}

static void put_locations(struct writer *writer)
{
    static const struct hl_model_function cut_off = {.name = HL_CUT_OFF_FRAME};

    for (hl_id site = 0; site < writer->model->sites.count; site++)
        if (writer->locations[site] != HL_NONE)
            put_location(writer, site);
    hl_put_number(&writer->part, LOCATION_ID, cut_off_location(writer));
    put_line(writer, function_id(writer, &cut_off, nullptr), 0);
    hl_put_part(&writer->profile, PROFILE_LOCATION, &writer->part);
}

static void put_strings(struct writer *writer)
{
    HL_EACH(text, writer->strings.texts) {
        char *valid = hl_one_line(*text);
        hl_put_bytes(&writer->profile, PROFILE_STRING, valid, strlen(valid));
        free(valid);
    }
}

void hl_export_pprof(const struct hl_export *export)
{
    const struct hl_model *model = export->model;
    struct writer writer = {export, model, .locations = hl_new_ids(model->sites.count)};

    if (deflateInit2(&writer.gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, GZIP_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        xmalloc_failed(0);
    string_id(&writer, ""); /* which must be string 0 */
    put_header(&writer);
    put_mappings(&writer);
    HL_EACH(sample, model->samples)
        put_sample(&writer, sample);
    put_locations(&writer);
    put_strings(&writer);
    compress_profile(&writer, Z_FINISH);

    deflateEnd(&writer.gzip);
    free(writer.profile.at);
    free(writer.part.at);
    free(writer.subpart.at);
    free(writer.locations);
    hl_strings_free(&writer.strings);
    hl_map_free(&writer.functions);
}

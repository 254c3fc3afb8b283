#include "tests/unit/sketch.h"

#include "base/text.h"
#include "symbols/relay.h"
#include "symbols/store.h"

#include <elf.h>
#include <libiberty/libiberty.h>
#include <stdio.h>
#include <string.h>

enum { MOST_INLINED = 16 };

void sketch_thread(struct sketch *sketch, uint32_t number, const char *name)
{
    struct hl_thread_record thread = {
        .process = HL_FIRST_REF, .number = number, .tid = 1000 * sketch->process_count + number};

    snprintf(thread.name, sizeof thread.name, "%s", name);
    sketch->thread =
        hl_write_record(&sketch->writer, HL_RECORD_THREAD, &thread, sizeof thread, nullptr, 0);
}

void sketch_process(struct sketch *sketch, struct hl_process_record process)
{
    sketch->process_count++;
    process.pid = process.pid ? process.pid : 1000 * sketch->process_count;
    process.start_unix_ns = process.start_unix_ns ? process.start_unix_ns : SKETCH_START_UNIX_NS;
    process.period = process.period ? process.period : SKETCH_PERIOD_NS;
    process.machine = EM_X86_64;
    hl_write_record(&sketch->writer, HL_RECORD_PROCESS, &process, sizeof process, nullptr, 0);
    hl_map_free(&sketch->frames);
    hl_map_free(&sketch->written_modules);
    sketch->region = 0;
    sketch_thread(sketch, 0, "app");
}

/* Ends TEXT at SEPARATOR and returns what follows, or nullptr if it is not there. */
static char *split(char *text, const char *separator)
{
    char *found = strstr(text, separator);

    if (!found)
        return nullptr;
    *found = '\0';
    return found + strlen(separator);
}

static struct hl_symbols *add_module(struct sketch *sketch, const char *path, unsigned *number)
{
    uint64_t build_id = hl_hash_bytes(path, strlen(path));
    struct hl_module_identity identity = {
        .path = path, .machine = EM_X86_64, .build_id_size = sizeof build_id};
    struct hl_module_record record = {
        .number = 1 + hl_intern_id(&sketch->module_paths, path, strlen(path)),
        .flags = strstr(path, "/bin/") ? HL_MODULE_EXECUTABLE : 0,
        .build_id_size = sizeof build_id,
    };
    hl_id *written = hl_map_slot(&sketch->written_modules, record.number, 0);

    memcpy(identity.build_id, &build_id, sizeof build_id);
    memcpy(record.build_id, &build_id, sizeof build_id);
    if (*written == HL_NONE)
        hl_write_module(&sketch->writer, &record, path);
    *written = *number = record.number;
    if (!sketch->resolver)
        sketch->resolver = hl_resolver_new(nullptr);
    return hl_resolver_module(sketch->resolver, &identity);
}

static struct hl_source_frame parse_function(struct hl_symbols *symbols, char *text)
{
    char *file = split(text, "@"), *line = file ? split(file, ":") : nullptr;
    struct hl_function function = {text, text, text, file, .named = *text != '?'};

    return (struct hl_source_frame){hl_store_function(symbols, &function),
                                    hl_intern(&symbols->strings, file),
                                    line ? strtoul(line, nullptr, 10) : 0};
}

static void add_location(struct hl_symbols *symbols, uint64_t address, char *text)
{
    struct hl_source_frame frames[MOST_INLINED];
    struct hl_entry answer = {.location.address = address, .state = HL_SYMBOLS_LINES};
    struct hl_location *location = &answer.location;

    location->spinning = hl_ends_with(text, "~");
    text[strlen(text) - location->spinning] = '\0';
    location->callee = hl_intern(&symbols->strings, split(text, "->"));
    for (char *function; location->depth < MOST_INLINED && (function = strsep(&text, "|"));)
        frames[MOST_INLINED - ++location->depth] = parse_function(symbols, function);
    location->frames = frames + MOST_INLINED - location->depth;
    symbols->state = HL_SYMBOLS_LINES;
    hl_store_answer(symbols, &answer);
}

static hl_place add_place(struct sketch *sketch, char *text)
{
    uint64_t address = hl_place_address(hl_hash_bytes(text, strlen(text))) >> 8;
    char *functions = split(text, "!");
    char *path = !functions     ? xstrdup("/sketch/bin/app")
                 : *text == '/' ? xstrdup(text)
                                : concat("/sketch/lib/", text, nullptr);
    unsigned number;

    add_location(add_module(sketch, path, &number), address, functions ? functions : text);
    free(path);
    return hl_make_place(number, address);
}

hl_ref sketch_stack(struct sketch *sketch, const char *stack, enum hl_stack_end end)
{
    char *copy = xstrdup(stack), *rest = copy;
    hl_ref caller = end;

    for (char *text; (text = strsep(&rest, ";"));) {
        hl_place place = add_place(sketch, text);
        hl_id *frame = hl_map_slot(&sketch->frames, caller, place);
        if (*frame == HL_NONE)
            *frame = HL_WRITE(&sketch->writer, HL_RECORD_FRAME, hl_frame_record, .caller = caller,
                              .place = place);
        caller = *frame;
    }
    free(copy);
    return caller;
}

static hl_ref add_count(struct sketch *sketch, enum hl_record_type type, const char *stack,
                        uint64_t hits)
{
    if (!sketch->process_count)
        sketch_process(sketch, (struct hl_process_record){.ending = HL_ENDING_EXIT});
    hl_ref frame = sketch_stack(sketch, stack, HL_STACK_WHOLE);
    return HL_WRITE(&sketch->writer, type, hl_count_record, .thread = sketch->thread,
                    .frame = frame, .region = sketch->region, .hits = hits,
                    .weight = hits * SKETCH_PERIOD_NS);
}

hl_ref sketch_sample(struct sketch *sketch, const char *stack, uint64_t hits)
{
    return add_count(sketch, HL_RECORD_COUNT, stack, hits);
}

hl_ref sketch_blocked(struct sketch *sketch, const char *stack, uint64_t hits)
{
    return add_count(sketch, HL_RECORD_BLOCKED, stack, hits);
}

void sketch_finish(struct sketch *sketch)
{
    if (sketch->resolver)
        hl_resolver_relay(sketch->resolver, hl_write_symbols, &sketch->writer);
    hl_writer_finish(&sketch->writer);
}

void sketch_free(struct sketch *sketch)
{
    if (sketch->resolver)
        hl_resolver_free(sketch->resolver);
    hl_writer_free(&sketch->writer);
    hl_strings_free(&sketch->module_paths);
    hl_map_free(&sketch->frames);
    hl_map_free(&sketch->written_modules);
    *sketch = (struct sketch){};
}

struct hl_model *sketch_load(struct sketch *sketch, const struct hl_load_options *options)
{
    static const struct hl_load_options everything = {.parts = HL_LOAD_NAMES | HL_LOAD_TIMELINE};
    struct hl_error error;

    sketch_finish(sketch);
    struct hl_image image = {"sketch", sketch->writer.bytes.at, sketch->writer.bytes.count};
    struct hl_model *model =
        hl_model_load_images(&image, 1, options ? options : &everything, &error);
    if (!model) {
        hl_say("%s", error.text);
        abort();
    }
    sketch_free(sketch);
    return model;
}

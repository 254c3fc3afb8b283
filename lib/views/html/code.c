/* The page's loops, and its excerpts of machine code. */
#include "analysis/table.h"
#include "views/html/draft.h"

#include <libiberty/libiberty.h>

/* In instructions. The hottest places get their surroundings until the budget is spent; after that
 * a sampled instruction stands alone. */
enum { AROUND_SAMPLE = 6, AROUND_CALL = 3, LONGEST_SHOWN_WHOLE = 160, BUDGET = 12000 };

static void add_loop(struct hl_run_draft *draft, json_t *loops, const struct hl_row *row)
{
    const struct hl_loop *loop = row->loop;
    hl_id *id = hl_map_slot(&draft->loop_ids, (uintptr_t)loop, 0);

    if (*id != HL_NONE)
        return;
    *id = json_array_size(loops);
    json_array_append_new(loops, json_pack("{sI so so si si so so}", "start",
                                           (json_int_t)loop->start, "fn", hl_id_json(row->function),
                                           "file", hl_id_json(hl_draft_file(draft, loop->file)),
                                           "first", loop->first_line, "last", loop->last_line,
                                           "label", hl_json_text(loop->label), "mnemonics",
                                           hl_json_text(loop->mnemonics)));
    hl_draft_source(draft, row->module, loop->file, loop->first_line, loop->first_line);
}

void hl_draft_loops(struct hl_run_draft *draft)
{
    /* Folding a runtime's internals takes loops away, and adds none. */
    struct hl_table table =
        hl_table_of(draft->model, (struct hl_table_options){.by = HL_BY_LOOP, .internals = true});
    json_t *loops = json_array();

    HL_EACH(row, table.rows)
        if (row->loop)
            add_loop(draft, loops, row);
    HL_EACH(row, table.rows)
        if (row->loop)
            hl_json_set(json_array_get(loops, hl_draft_loop(draft, row->loop)), "parent",
                        hl_id_json(hl_draft_loop(draft, row->loop->parent)));
    hl_json_set(draft->run, "loops", loops);
    free(table.rows.at);
}

struct function {
    const struct hl_code *code;
    hl_id *ids; /* by instruction: HL_NONE if it is left out; the page's id, once it has one */
};

struct place {
    hl_id site, function;
    size_t instruction;
    uint64_t weight;
};

struct chooser {
    HL_VECTOR(struct function) functions;
    struct hl_map function_ids;
    HL_VECTOR(struct place) places;
    size_t chosen;
};

/* The last instruction that starts at or before ADDRESS. */
static size_t instruction_at(const struct hl_code *code, uint64_t address)
{
    size_t low = 0, high = code->instruction_count;

    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (code->instructions[middle].address <= address)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void add_place(struct chooser *chooser, const struct hl_run_draft *draft, hl_id id)
{
    const struct hl_site *site = &draft->model->sites.at[id];
    const struct hl_code *code =
        hl_symbols_hot_code(draft->model->modules.at[site->module].symbols, site->address);

    if (!code || !code->instruction_count)
        return;
    hl_id *function = hl_map_slot(&chooser->function_ids, (uintptr_t)code, 0);
    if (*function == HL_NONE) {
        *function = chooser->functions.count;
        HL_PUSH(chooser->functions, (struct function){code, hl_new_ids(code->instruction_count)});
    }
    HL_PUSH(chooser->places, (struct place){id, *function, instruction_at(code, site->address),
                                            draft->sites.weight[id]});
}

static int compare_places(const void *left, const void *right)
{
    const struct place *a = left, *b = right;

    return a->weight != b->weight ? HL_COMPARE(b->weight, a->weight) : HL_COMPARE(a->site, b->site);
}

static void choose(struct chooser *chooser, const struct function *function, size_t first,
                   size_t last)
{
    for (size_t i = first; i <= last && i < function->code->instruction_count; i++) {
        chooser->chosen += function->ids[i] == HL_NONE;
        function->ids[i] = 0;
    }
}

static void choose_around(struct chooser *chooser, const struct place *place)
{
    const struct function *function = &chooser->functions.at[place->function];
    const struct hl_code *code = function->code;
    const struct hl_loop *loop = code->instructions[place->instruction].loop;
    size_t around = chooser->chosen >= BUDGET ? 0 : place->weight ? AROUND_SAMPLE : AROUND_CALL;

    choose(chooser, function, place->instruction - HL_MIN(around, place->instruction),
           place->instruction + around);
    if (!place->weight || chooser->chosen >= BUDGET / 2)
        return;
    if (code->instruction_count <= LONGEST_SHOWN_WHOLE) {
        choose(chooser, function, 0, code->instruction_count);
    } else if (loop) {
        size_t first = instruction_at(code, loop->start),
               last = instruction_at(code, loop->end - 1);
        if (last - first < LONGEST_SHOWN_WHOLE)
            choose(chooser, function, first, last);
    }
}

static json_t *arithmetic_json(struct hl_arithmetic arithmetic)
{
    if (arithmetic.vector_bits == HL_SCALABLE_BITS)
        return json_string("scalable");
    if (arithmetic.vector_bits)
        return json_sprintf("%u-bit", arithmetic.vector_bits);
    return json_string(arithmetic.floating ? "scalar" : "");
}

static json_t *instruction_json(struct hl_run_draft *draft, const struct hl_instruction *at)
{
    return json_pack("[I o o i o o]", (json_int_t)at->address, hl_json_text(at->text),
                     hl_id_json(hl_draft_file(draft, at->file)), at->line,
                     hl_id_json(hl_draft_loop(draft, at->loop)), arithmetic_json(at->arithmetic));
}

static void add_chosen(struct hl_run_draft *draft, const struct chooser *chooser)
{
    json_t *instructions = json_array(), *excerpts = json_array();

    HL_EACH(function, chooser->functions)
        for (size_t i = 0; i < function->code->instruction_count; i++) {
            if (function->ids[i] == HL_NONE)
                continue;
            function->ids[i] = json_array_size(instructions);
            if (!i || function->ids[i - 1] == HL_NONE)
                json_array_append_new(excerpts, hl_id_json(function->ids[i]));
            json_array_append_new(instructions,
                                  instruction_json(draft, &function->code->instructions[i]));
        }
    hl_json_set(draft->run, "instructions", instructions);
    hl_json_set(draft->run, "excerpts", excerpts);
}

hl_id *hl_draft_instructions(struct hl_run_draft *draft)
{
    const struct hl_model *model = draft->model;
    hl_id *of_site = hl_new_ids(model->sites.count);
    struct chooser chooser = {};

    for (hl_id site = 0; site < model->sites.count; site++)
        if (draft->sites.on_a_stack[site] && !model->sites.at[site].folded)
            add_place(&chooser, draft, site);
    HL_SORT(chooser.places, compare_places);
    HL_EACH(place, chooser.places)
        choose_around(&chooser, place);
    add_chosen(draft, &chooser);
    HL_EACH(place, chooser.places)
        of_site[place->site] = chooser.functions.at[place->function].ids[place->instruction];

    HL_EACH(function, chooser.functions)
        free(function->ids);
    free(chooser.functions.at);
    free(chooser.places.at);
    hl_map_free(&chooser.function_ids);
    return of_site;
}

/* Turns the body of a function into instructions and labelled loops. */
#include "base/text.h"
#include "symbols/disassembler.h"
#include "symbols/hot.h"
#include "symbols/lookup.h"
#include "symbols/loop_evidence.h"
#include "symbols/loops.h"

#include <libiberty/libiberty.h>
#include <string.h>

struct listing {
    struct hl_symbols *symbols;
    const struct hl_body *body;
    HL_VECTOR(struct hl_instruction) instructions;
    HL_VECTOR(struct hl_flow_node) nodes;
};

/* Among ITEMS, which start with their addresses and are in that order. */
static const void *item_at(uint64_t address, const void *items, size_t count, size_t size)
{
    return count ? bsearch(&address, items, count, size, hl_by_address) : nullptr;
}

static bool never_returns(const char *name)
{
    return strstr(name, "__throw_") ||
           hl_starts_with_one_of(name, "_gfortran_stop _gfortran_error_stop _gfortran_os_error "
                                       "_gfortran_runtime_error __cxa_throw core::panicking") ||
           hl_is_one_of(name, "abort exit _exit __assert_fail __stack_chk_fail _Unwind_Resume "
                              "__cxa_rethrow std::terminate longjmp __clang_call_terminate");
}

static void add_instruction(struct listing *listing, uint64_t address, const struct hl_row *row)
{
    const struct hl_body *body = listing->body;
    struct hl_strings *strings = &listing->symbols->strings;
    struct hl_decoded decoded;

    hl_disassemble(listing->symbols->identity.machine,
                   (struct hl_text){body->bytes, body->start, body->size}, address, &decoded);
    const struct hl_label *label =
        item_at(decoded.mentioned, body->labels, body->label_count, sizeof *label);
    bool ends = label && decoded.flow == HL_FLOW_CALL && never_returns(label->name);
    bool computes = decoded.arithmetic.floating || decoded.arithmetic.vector_bits;
    const char *text =
        label ? hl_intern_format(strings, "%s <%s>", decoded.text, label->name)
              : hl_store_copy(listing->symbols, decoded.text, strlen(decoded.text) + 1);
    struct hl_instruction instruction = {
        .address = address,
        .size = decoded.size,
        .text = text,
        .mnemonic = computes ? hl_intern(strings, decoded.mnemonic) : nullptr,
        .file = row ? row->file : nullptr,
        .line = row ? row->line : 0,
        .target = decoded.direct ? decoded.mentioned : 0,
        .arithmetic = decoded.arithmetic,
    };

    HL_PUSH(listing->instructions, instruction);
    HL_PUSH(listing->nodes,
            (struct hl_flow_node){.flow = ends ? HL_FLOW_END : decoded.flow,
                                  .by_table = decoded.flow == HL_FLOW_JUMP && !decoded.mentioned});
}

static void add_instructions(struct listing *listing)
{
    const struct hl_body *body = listing->body;
    size_t rows_passed = 0;

    for (uint64_t address = body->start; address < body->start + body->size;
         address += listing->instructions.at[listing->instructions.count - 1].size) {
        while (rows_passed < body->row_count && body->rows[rows_passed].address <= address)
            rows_passed++;
        add_instruction(listing, address, rows_passed ? &body->rows[rows_passed - 1] : nullptr);
    }
    for (size_t i = 0; i < listing->nodes.count; i++) {
        const struct hl_instruction *first = listing->instructions.at;
        const struct hl_instruction *target =
            item_at(first[i].target, first, listing->instructions.count, sizeof *first);
        bool branches = target && first[i].target && listing->nodes.at[i].flow != HL_FLOW_CALL;
        listing->nodes.at[i].target = branches ? (hl_id)(target - first) : HL_NONE;
    }
}

/* Lacking one with a line, any instruction that has a line; or nullptr. */
static const struct hl_instruction *closing_branch(const struct listing *listing,
                                                   const struct hl_loop_evidence *evidence)
{
    const struct hl_instruction *first = listing->instructions.at, *found = nullptr;

    HL_EACH(member, evidence->instructions) {
        hl_id index = *member - first, target = listing->nodes.at[index].target;
        bool closes = target <= index && first[target].loop == (*member)->loop;
        if ((*member)->line && (!found || closes))
            found = *member;
    }
    return found;
}

/* Gives the samples and calls at INSTRUCTION to the evidence of each loop around it. */
static void add_samples(const struct listing *listing, const struct hl_instruction *instruction,
                        const struct hl_loop *loops, struct hl_loop_evidence *evidence)
{
    const uint64_t ends[] = {instruction->address, instruction->address + instruction->size - 1};

    for (size_t i = 0; i < HL_COUNT_OF(ends); i++) {
        const struct hl_entry *entry = hl_store_find_entry(listing->symbols, ends[i]);
        if (entry && entry->wanted && entry->location.depth && entry->location.frames->line)
            for (const struct hl_loop *loop = instruction->loop; loop; loop = loop->parent)
                HL_PUSH(evidence[loop - loops].samples, &entry->location);
    }
}

static void describe_loops(const struct listing *listing, struct hl_loop *loops, size_t count)
{
    struct hl_loop_evidence *evidence = XCNEWVEC(struct hl_loop_evidence, count);

    HL_EACH(instruction, listing->instructions)
        if (instruction->loop) {
            HL_PUSH(evidence[instruction->loop - loops].instructions, instruction);
            add_samples(listing, instruction, loops, evidence);
        }
    for (size_t i = 0; i < count; i++) {
        evidence[i].branch = closing_branch(listing, &evidence[i]);
        if (evidence[i].branch)
            hl_place_loop(&loops[i], &evidence[i]);
        hl_label_loop(listing->symbols, &loops[i], &evidence[i]);
        free(evidence[i].instructions.at);
        free(evidence[i].samples.at);
    }
    free(evidence);
}

/* Numbers the loops so that each comes after its parent. Returns the numbers by head. */
static hl_id *number_loops(const struct listing *listing, size_t *count)
{
    const struct hl_flow_node *nodes = listing->nodes.at;
    hl_id *numbers = hl_new_ids(listing->nodes.count);

    for (hl_id i = 0; i < listing->nodes.count; i++) {
        hl_id head = nodes[i].is_head ? i : HL_NONE, next = *count;
        for (hl_id at = head; at != HL_NONE && numbers[at] == HL_NONE; at = nodes[at].head)
            next = ++*count;
        for (hl_id at = head; at != HL_NONE && numbers[at] == HL_NONE; at = nodes[at].head)
            numbers[at] = --next;
    }
    return numbers;
}

static void extend(struct hl_loop *loop, uint64_t start, uint64_t end)
{
    loop->start = loop->end ? HL_MIN(loop->start, start) : start;
    loop->end = HL_MAX(loop->end, end);
}

static void add_loops(struct listing *listing, struct hl_code *code)
{
    hl_find_loops(listing->nodes.at, listing->nodes.count);
    hl_id *numbers = number_loops(listing, &code->loop_count);
    struct hl_loop *blank = XCNEWVEC(struct hl_loop, code->loop_count);
    struct hl_loop *loops =
        hl_store_copy(listing->symbols, blank, code->loop_count * sizeof *blank);

    for (hl_id i = 0; i < listing->nodes.count; i++) {
        const struct hl_flow_node *node = &listing->nodes.at[i];
        struct hl_instruction *instruction = &listing->instructions.at[i];
        if (!node->is_head && node->head == HL_NONE)
            continue;
        hl_id number = numbers[node->is_head ? i : node->head];
        if (node->is_head && node->head != HL_NONE)
            loops[number].parent = &loops[numbers[node->head]];
        instruction->loop = &loops[number];
        extend(&loops[number], instruction->address, instruction->address + instruction->size);
    }
    for (size_t i = code->loop_count; i-- > 0;)
        if (loops[i].parent)
            extend(&loops[loops[i].parent - loops], loops[i].start, loops[i].end);
    describe_loops(listing, loops, code->loop_count);
    code->loops = loops;
    free(blank);
    free(numbers);
}

static const struct hl_code *list(struct hl_symbols *symbols, const struct hl_body *body)
{
    struct listing listing = {.symbols = symbols, .body = body};
    struct hl_code code = {.start = body->start, .size = body->size};

    add_instructions(&listing);
    add_loops(&listing, &code);
    code.instruction_count = listing.instructions.count;
    code.instructions = hl_store_copy(symbols, listing.instructions.at,
                                      code.instruction_count * sizeof *code.instructions);
    free(listing.instructions.at);
    free(listing.nodes.at);
    return hl_store_copy(symbols, &code, sizeof code);
}

const struct hl_code *hl_symbols_code(struct hl_symbols *symbols, uint64_t address,
                                      struct hl_error *error)
{
    const struct hl_location *location = hl_symbols_locate(symbols, address);
    struct hl_error unwanted;

    error = error ? error : &unwanted;
    struct hl_entry *entry = hl_store_entry(symbols, address);
    struct hl_body *body = hl_store_find_body(symbols, location->function_start);
    if (!body || !body->code) {
        hl_look_up_body(symbols, entry);
        body = hl_store_find_body(symbols, location->function_start);
    }
    if (!body || !location->function_size) {
        hl_fail(error, "the profile does not hold this code, and %s",
                location->function_size ? "the binary that ran is not here; try --debug-dir"
                                        : "nothing says where its function starts");
        return nullptr;
    }
    if (!body->code && hl_can_disassemble(symbols->identity.machine, error))
        body->code = list(symbols, body);
    return body->code;
}

const struct hl_code *hl_symbols_hot_code(struct hl_symbols *symbols, uint64_t address)
{
    uint64_t start = hl_symbols_locate(symbols, address)->function_start;
    const struct hl_body *body = hl_store_find_body(symbols, start);

    return (body && body->code) || hl_is_hot(symbols, start)
               ? hl_symbols_code(symbols, address, nullptr)
               : nullptr;
}

const struct hl_loop *hl_symbols_loop(struct hl_symbols *symbols, uint64_t address)
{
    const struct hl_code *code = hl_symbols_hot_code(symbols, address);

    /* A call site's address is that of its last byte. */
    for (uint64_t at = address; code && at >= code->start && address - at < 16; at--) {
        const struct hl_instruction *instruction =
            item_at(at, code->instructions, code->instruction_count, sizeof *instruction);
        if (instruction)
            return instruction->loop;
    }
    return nullptr;
}

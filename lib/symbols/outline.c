#include "symbols/outline.h"

#include "symbols/binary.h"
#include "symbols/disassembler.h"
#include "symbols/names.h"
#include "symbols/symtab.h"

/* How far from its hint, in bytes, an instruction still belongs to a busy wait. */
enum { SPIN_REACH = 48 };

/* The part of TEXT from START to END, as far as it has that. */
static struct hl_text part_of(struct hl_text text, uint64_t start, uint64_t end)
{
    start = HL_MAX(start, text.address);
    end = HL_MIN(end, text.address + text.size);
    return start < end ? (struct hl_text){text.bytes + (start - text.address), start, end - start}
                       : (struct hl_text){};
}

/* Where the call that ends before END leads, or 0. */
static uint64_t call_target(const struct hl_symbols *symbols, struct hl_text text, uint64_t end)
{
    const struct hl_cpu *cpu = hl_cpu_of(symbols->identity.machine);
    return cpu && text.size ? cpu->call_target(text, end) : 0;
}

/* The name of the function that starts at TARGET, or that the slot there holds; or nullptr. */
static const char *name_at(struct hl_symbols *symbols, const struct hl_symbol_batch *batch,
                           uint64_t target)
{
    const struct hl_symbol *symbol = target ? hl_batch_find(batch, target) : nullptr;
    bool is_exact = symbol && (symbol->start == target || !symbol->size);

    return is_exact ? hl_intern(&symbols->strings, symbol->name) : nullptr;
}

static const struct hl_function *function_of(struct hl_symbols *symbols,
                                             const struct hl_symbol *symbol)
{
    struct hl_strings *strings = &symbols->strings;

    if (!symbol->name || !symbol->size)
        return hl_store_unnamed(symbols, symbol->start);
    struct hl_function function = hl_name_function(strings, symbol->name, nullptr);
    if (symbol->is_stub) {
        function.name = hl_intern_format(strings, "%s@plt", function.name);
        function.short_name = hl_intern_format(strings, "%s@plt", function.short_name);
        function.linkage_name = hl_intern_format(strings, "%s@plt", function.linkage_name);
    }
    return hl_store_function(symbols, &function);
}

static void inspect(unsigned machine, struct hl_text text, struct hl_location *location)
{
    uint64_t address = location->address;
    struct hl_decoded decoded;
    struct hl_error unwanted;

    if (location->function_size)
        text = part_of(text, location->function_start,
                       location->function_start + location->function_size);
    if (!text.size || !hl_cpu_of(machine))
        return;
    location->spinning = hl_cpu_of(machine)->has_spin_hint(
        part_of(text, address - HL_MIN(address, SPIN_REACH), address + SPIN_REACH));
    if (!location->callee && hl_can_disassemble(machine, &unwanted)) {
        hl_disassemble(machine, text, address, &decoded);
        location->arithmetic = decoded.arithmetic;
    }
}

void hl_outline_entries(struct hl_symbols *symbols, struct hl_entries entries)
{
    struct hl_symbol_batch batch = {};
    struct hl_source_frame frame = {};
    const struct hl_symbol *before = nullptr;

    HL_EACH(entry, entries) {
        uint64_t address = (*entry)->location.address;
        uint64_t target =
            call_target(symbols, hl_binary_text(symbols->binary, address), address + 1);
        hl_batch_ask(&batch, address);
        if (target)
            hl_batch_ask(&batch, target);
    }
    hl_batch_answer(&batch, symbols);
    HL_EACH(entry, entries) {
        uint64_t address = (*entry)->location.address;
        struct hl_text text = hl_binary_text(symbols->binary, address);
        const struct hl_symbol *symbol = hl_batch_find(&batch, address);
        if (!before || symbol->start != before->start || symbol->name != before->name)
            frame.function = function_of(symbols, symbol);
        before = symbol;
        struct hl_entry answer = {
            .state = HL_MIN(symbols->binary->state, HL_SYMBOLS_NAMES),
            .location = {.address = address,
                         .function_start = symbol->start,
                         .function_size = symbol->size,
                         .callee =
                             name_at(symbols, &batch, call_target(symbols, text, address + 1)),
                         .depth = 1,
                         .frames = &frame}};
        inspect(symbols->identity.machine, text, &answer.location);
        hl_store_answer(symbols, &answer);
    }
    free(batch.at);
}

/* Empty unless the binary has all of it and the store has none. */
static struct hl_text missing_body(const struct hl_symbols *symbols,
                                   const struct hl_location *location)
{
    uint64_t start = location->function_start, size = location->function_size;
    struct hl_text text = part_of(hl_binary_text(symbols->binary, start), start, start + size);

    return text.size == size && size <= HL_MAX_CODE_SIZE && !hl_store_find_body(symbols, start)
               ? text
               : (struct hl_text){};
}

static void ask_for_targets(const struct hl_symbols *symbols, struct hl_text text,
                            struct hl_symbol_batch *batch)
{
    for (uint64_t end = text.address + 1; end <= text.address + text.size; end++) {
        uint64_t target = call_target(symbols, text, end);
        if (target && target - text.address >= text.size)
            hl_batch_ask(batch, target);
    }
}

static void store_body(struct hl_symbols *symbols, struct hl_text text,
                       const struct hl_symbol_batch *names)
{
    struct hl_symbol_batch targets = {};
    HL_VECTOR(struct hl_label) labels = {};

    ask_for_targets(symbols, text, &targets);
    HL_SORT(targets, hl_by_address);
    HL_EACH(target, targets) {
        bool is_new = target == targets.at || target[-1].address != target->address;
        const char *name = is_new ? name_at(symbols, names, target->address) : nullptr;
        if (name)
            HL_PUSH(labels, (struct hl_label){
                                target->address,
                                hl_name_function(&symbols->strings, name, nullptr).short_name});
    }
    hl_store_body(symbols, &(struct hl_body){.start = text.address,
                                             .size = text.size,
                                             .bytes = text.bytes,
                                             .labels = labels.at,
                                             .label_count = labels.count});
    free(targets.at);
    free(labels.at);
}

void hl_outline_bodies(struct hl_symbols *symbols, struct hl_entries entries)
{
    struct hl_symbol_batch names = {};

    HL_EACH(entry, entries)
        if (entry == entries.at ||
            (*entry)->location.function_start != entry[-1]->location.function_start)
            ask_for_targets(symbols, missing_body(symbols, &(*entry)->location), &names);
    hl_batch_answer(&names, symbols);
    HL_EACH(entry, entries) {
        struct hl_text text = missing_body(symbols, &(*entry)->location);
        if (text.size)
            store_body(symbols, text, &names);
    }
    free(names.at);
}

void hl_add_possible_frames(struct hl_symbols *symbols, const struct hl_body *body,
                            struct hl_entries *entries)
{
    struct hl_text text = {body->bytes, body->start, body->size};
    struct hl_decoded decoded;
    struct hl_error unwanted;

    if (!hl_can_disassemble(symbols->identity.machine, &unwanted))
        return;
    for (uint64_t at = body->start; at < body->start + body->size; at += decoded.size) {
        hl_disassemble(symbols->identity.machine, text, at, &decoded);
        HL_PUSH(*entries, hl_store_entry(symbols, at));
        if (decoded.flow == HL_FLOW_CALL)
            HL_PUSH(*entries, hl_store_entry(symbols, at + decoded.size - 1));
    }
}

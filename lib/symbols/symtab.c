#include "symbols/symtab.h"

#include "base/text.h"
#include "symbols/binary.h"

#include <libiberty/libiberty.h>
#include <string.h>

/* The questions about the SIZE addresses from START. */
#define HL_EACH_WITHIN(symbol, batch, start, size)                                                 \
    for (struct hl_symbol *symbol = (batch)->at + HL_FIRST_FROM(start, *(batch));                  \
         symbol < (batch)->at + (batch)->count && symbol->address - (start) < (size); symbol++)

void hl_batch_ask(struct hl_symbol_batch *batch, uint64_t address)
{
    HL_PUSH(*batch, (struct hl_symbol){.address = address});
}

const struct hl_symbol *hl_batch_find(const struct hl_symbol_batch *batch, uint64_t address)
{
    return &batch->at[HL_FIRST_FROM(address, *batch)];
}

static void sort_questions(struct hl_symbol_batch *batch)
{
    size_t kept = 0;

    HL_SORT(*batch, hl_by_address);
    HL_EACH(symbol, *batch)
        if (!kept || symbol->address != batch->at[kept - 1].address)
            batch->at[kept++] = *symbol;
    batch->count = kept;
}

/* A later line replaces an earlier one, as generated code replaces older code. */
static void answer_from_perf_map(struct hl_symbol_batch *batch, struct hl_symbols *symbols)
{
    for (const char *line = symbols->identity.image, *end; *line; line = end + (*end == '\n')) {
        char *after_start, *after_size;
        uint64_t start = strtoull(line, &after_start, 16);
        uint64_t size = strtoull(after_start, &after_size, 16);
        const char *name = after_size + strspn(after_size, " \t");
        end = strchrnul(line, '\n');
        if (after_size == after_start || name == after_size || name >= end)
            continue;
        HL_EACH_WITHIN(symbol, batch, start, size)
            *symbol = (struct hl_symbol){
                .address = symbol->address,
                .start = start,
                .size = size,
                .name = hl_intern_bytes(&symbols->strings, name, strcspn(name, "\r\n"))};
    }
}

/* Compilers give an entry's addresses as two 32-bit numbers, the first relative to itself. An entry
 * that does not then lie within the code has another form, and is left out. */
static void answer_from_unwind_table(struct hl_symbol_batch *batch, const struct hl_binary *binary)
{
    struct hl_text table = hl_section_content(hl_section_named(binary->code.elf, ".eh_frame"));
    struct {
        uint32_t length, common_part;
        int32_t start;
        uint32_t size;
    } entry;

    for (uint64_t at = 0; at + sizeof entry <= table.size; at += 4 + (uint64_t)entry.length) {
        memcpy(&entry, table.bytes + at, sizeof entry);
        uint64_t start = table.address + at + 8 + entry.start;
        if (entry.length < 12 || !entry.common_part)
            continue;
        HL_EACH_WITHIN(symbol, batch, start, entry.size) {
            struct hl_text text = hl_binary_text(binary, start);
            if (start + entry.size <= text.address + text.size)
                *symbol =
                    (struct hl_symbol){symbol->address, start, entry.size, nullptr, false, false};
        }
    }
}

/* The innermost wins, and among aliases the one that people know: MPI_Send, not PMPI_Send. */
static bool is_better(const struct hl_symbol *new, const struct hl_symbol *old)
{
    if (!old->name || new->start != old->start)
        return !old->name || new->start > old->start;
    if (new->is_global != old->is_global)
        return new->is_global;
    size_t new_underscores = strspn(new->name, "_"), old_underscores = strspn(old->name, "_");
    if (new_underscores != old_underscores)
        return new_underscores < old_underscores;
    size_t new_length = strcspn(new->name, "@"), old_length = strcspn(old->name, "@");
    return new_length != old_length ? new_length < old_length : strcmp(new->name, old->name) > 0;
}

static bool names_code(const Elf64_Sym *entry)
{
    unsigned type = ELF64_ST_TYPE(entry->st_info);

    return entry->st_shndx != SHN_UNDEF && entry->st_shndx != SHN_ABS &&
           (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE);
}

/* A symbol without a size, as assembly may have, reaches as far as an unwind entry that starts with
 * it. Anything more would be a guess. */
static uint64_t size_from_unwind_entry(const struct hl_symbol_batch *batch, uint64_t start)
{
    size_t next = HL_FIRST_FROM(start, *batch);
    return next < batch->count && batch->at[next].start == start ? batch->at[next].size : 0;
}

static void answer_from_table(struct hl_symbol_batch *batch, Elf *elf, const char *table_name)
{
    struct hl_section section = hl_section_named(elf, table_name);
    struct hl_text table = hl_section_content(section);

    for (size_t at = 0; at + sizeof(Elf64_Sym) <= table.size; at += sizeof(Elf64_Sym)) {
        Elf64_Sym entry;
        memcpy(&entry, table.bytes + at, sizeof entry);
        if (!names_code(&entry))
            continue;
        uint64_t size =
            entry.st_size ? entry.st_size : size_from_unwind_entry(batch, entry.st_value);
        HL_EACH_WITHIN(symbol, batch, entry.st_value, size) {
            struct hl_symbol found = {.address = symbol->address,
                                      .start = entry.st_value,
                                      .size = size,
                                      .name =
                                          elf_strptr(elf, section.header->sh_link, entry.st_name),
                                      .is_global = ELF64_ST_BIND(entry.st_info) != STB_LOCAL};
            /* aarch64 marks the start of code with "$x". */
            if (found.name && found.name[0] && found.name[0] != '$' && is_better(&found, symbol))
                *symbol = found;
        }
    }
}

static void answer_from_tables(struct hl_symbol_batch *batch, const struct hl_binary *binary)
{
    answer_from_table(batch, binary->code.elf, ".dynsym");
    answer_from_table(batch, binary->code.elf, ".symtab");
    answer_from_table(batch, binary->debug.elf, ".symtab");
}

/* A slot for a function that is chosen at load time has no symbol, only its chooser's address. */
static void name_chosen_slots(struct hl_symbol_batch *slots, const struct hl_binary *binary)
{
    struct hl_symbol_batch choosers = {};

    HL_EACH(slot, *slots)
        if (!slot->name && slot->start)
            hl_batch_ask(&choosers, slot->start);
    if (!choosers.count)
        return;
    sort_questions(&choosers);
    answer_from_tables(&choosers, binary);
    HL_EACH(slot, *slots)
        if (!slot->name && slot->start)
            slot->name = hl_batch_find(&choosers, slot->start)->name;
    free(choosers.at);
}

static void name_slots(struct hl_symbol_batch *slots, const struct hl_binary *binary)
{
    Elf *elf = binary->code.elf;
    struct hl_section imports = hl_section_named(elf, ".dynsym");
    struct hl_text symbols = hl_section_content(imports);

    for (struct hl_section section = {}; hl_next_section(elf, &section);) {
        if (section.header->sh_type != SHT_RELA || !(section.header->sh_flags & SHF_ALLOC))
            continue;
        struct hl_text table = hl_section_content(section);
        for (size_t at = 0; at + sizeof(Elf64_Rela) <= table.size; at += sizeof(Elf64_Rela)) {
            Elf64_Rela relocation;
            Elf64_Sym symbol;
            memcpy(&relocation, table.bytes + at, sizeof relocation);
            size_t number = ELF64_R_SYM(relocation.r_info), type = ELF64_R_TYPE(relocation.r_info);
            if (type == R_X86_64_IRELATIVE || type == R_AARCH64_IRELATIVE) {
                HL_EACH_WITHIN(slot, slots, relocation.r_offset, 1)
                    slot->start = relocation.r_addend;
            } else if (number && number < symbols.size / sizeof symbol && type != R_X86_64_64) {
                HL_EACH_WITHIN(slot, slots, relocation.r_offset, 1) {
                    memcpy(&symbol, symbols.bytes + number * sizeof symbol, sizeof symbol);
                    slot->name = elf_strptr(elf, imports.header->sh_link, symbol.st_name);
                }
            }
        }
    }
    name_chosen_slots(slots, binary);
}

/* Asks SLOTS about the stubs in BATCH, and about what is not code. Returns each question's slot. */
static uint64_t *find_slots(struct hl_symbol_batch *batch, struct hl_symbols *symbols)
{
    const struct hl_cpu *cpu = hl_cpu_of(symbols->identity.machine);
    uint64_t *slots = XCNEWVEC(uint64_t, batch->count);

    for (struct hl_section section = {};
         cpu && hl_next_section(symbols->binary->code.elf, &section);) {
        struct hl_text content = {};
        bool has_stubs = hl_starts_with_one_of(section.name, ".plt .iplt");
        if (has_stubs || hl_starts_with(section.name, ".got"))
            content = hl_section_content(section);
        HL_EACH_WITHIN(symbol, batch, content.address, content.size) {
            struct hl_stub stub = {.slot = symbol->address};
            if (has_stubs &&
                !cpu->stub_at(content, section.header->sh_entsize, symbol->address, &stub))
                continue;
            *symbol = (struct hl_symbol){symbol->address, stub.start, stub.size,
                                         nullptr,         has_stubs,  true};
            slots[symbol - batch->at] = stub.slot;
        }
    }
    return slots;
}

static void answer_from_relocations(struct hl_symbol_batch *batch, struct hl_symbols *symbols)
{
    uint64_t *slot_addresses = find_slots(batch, symbols);
    struct hl_symbol_batch slots = {};

    for (size_t i = 0; i < batch->count; i++)
        if (slot_addresses[i])
            hl_batch_ask(&slots, slot_addresses[i]);
    sort_questions(&slots);
    if (slots.count)
        name_slots(&slots, symbols->binary);
    for (size_t i = 0; i < batch->count; i++)
        if (slot_addresses[i])
            batch->at[i].name = hl_batch_find(&slots, slot_addresses[i])->name;
    free(slots.at);
    free(slot_addresses);
}

void hl_batch_answer(struct hl_symbol_batch *batch, struct hl_symbols *symbols)
{
    sort_questions(batch);
    if (!batch->count)
        return;
    if (symbols->identity.kind == HL_MODULE_IS_GENERATED) {
        answer_from_perf_map(batch, symbols);
        return;
    }
    answer_from_unwind_table(batch, symbols->binary);
    answer_from_tables(batch, symbols->binary);
    answer_from_relocations(batch, symbols);
}

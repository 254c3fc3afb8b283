#include "symbols/scopes.h"

#include "symbols/declarations.h"

#include <dwarf.h>
#include <libiberty/libiberty.h>

/* The code of a function, or of one inlined copy of it. */
struct scope {
    Dwarf_Die die;
    hl_id outer; /* what it is inlined into, or HL_NONE */
};

struct hl_scopes {
    struct hl_unit *unit;
    struct hl_declarations declarations;
    HL_VECTOR(struct scope) found;
    hl_id *innermost; /* by entry */
    size_t homeless;  /* entries without a scope */
    bool thorough;    /* look inside types and other functions too */
};

/* Makes DIE the scope of the entries in its code that are in OUTER so far. */
static hl_id claim_entries(struct hl_scopes *scopes, Dwarf_Die *die, hl_id outer)
{
    hl_id scope = scopes->found.count;
    size_t claimed = 0;

    for (struct hl_covered covered = {}; hl_next_covered(die, scopes->unit->entries, &covered);)
        for (size_t i = covered.first; i < covered.stop; i++)
            if (scopes->innermost[i] == outer) {
                scopes->innermost[i] = scope;
                claimed++;
            }
    if (!claimed)
        return HL_NONE;
    scopes->homeless -= outer == HL_NONE ? claimed : 0;
    HL_PUSH(scopes->found, (struct scope){*die, outer});
    return scope;
}

static bool may_hold_entries(struct hl_scopes *scopes, Dwarf_Die *block)
{
    return hl_next_covered(block, scopes->unit->entries, &(struct hl_covered){}) ||
           (!dwarf_hasattr(block, DW_AT_low_pc) && !dwarf_hasattr(block, DW_AT_ranges));
}

static void find_inlined(struct hl_scopes *scopes, Dwarf_Die *parent, hl_id outer, unsigned depth)
{
    Dwarf_Die die;

    if (depth >= HL_MAX_INLINE_DEPTH || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        hl_id scope =
            tag == DW_TAG_inlined_subroutine ? claim_entries(scopes, &die, outer) : HL_NONE;
        if (scope != HL_NONE)
            find_inlined(scopes, &die, scope, depth + 1);
        else if (tag == DW_TAG_lexical_block && may_hold_entries(scopes, &die))
            find_inlined(scopes, &die, outer, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static void find_functions(struct hl_scopes *scopes, Dwarf_Die *parent, unsigned depth)
{
    Dwarf_Die die;

    if (depth >= HL_MAX_INLINE_DEPTH || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        hl_id scope = tag == DW_TAG_subprogram ? claim_entries(scopes, &die, HL_NONE) : HL_NONE;
        if (scope != HL_NONE)
            find_inlined(scopes, &die, scope, 1);
        if (scopes->thorough || tag == DW_TAG_module)
            find_functions(scopes, &die, depth + 1);
    } while (scopes->homeless && dwarf_siblingof(&die, &die) == 0);
}

/* Under split DWARF, a unit's functions are in a file of their own. */
static bool find_tree(struct hl_unit *unit, Dwarf_Die *tree)
{
    uint8_t type = 0;

    dwarf_cu_info(unit->root.cu, nullptr, &type, nullptr, tree, nullptr, nullptr, nullptr);
    if (type != DW_UT_skeleton)
        *tree = unit->root;
    return tree->addr;
}

struct hl_scopes *hl_scopes_find(struct hl_dwarf *dwarf, struct hl_unit *unit)
{
    struct hl_scopes *scopes = XCNEW(struct hl_scopes);
    Dwarf_Die tree = {};

    scopes->unit = unit;
    scopes->innermost = hl_new_ids(unit->entries.count);
    scopes->homeless = unit->entries.count;
    if (!find_tree(unit, &tree)) {
        dwarf->incomplete = true;
        return scopes;
    }
    scopes->declarations = (struct hl_declarations){.dwarf = dwarf, .unit = unit, .tree = tree};
    /* An assembler knows no more of functions than the symbol table, and less of their aliases. */
    if (dwarf_srclang(&tree) == DW_LANG_Mips_Assembler)
        return scopes;
    find_functions(scopes, &tree, 0);
    scopes->thorough = true;
    if (scopes->homeless)
        find_functions(scopes, &tree, 0);
    return scopes;
}

void hl_scopes_free(struct hl_scopes *scopes)
{
    hl_declarations_free(&scopes->declarations);
    free(scopes->found.at);
    free(scopes->innermost);
    free(scopes);
}

hl_dies hl_scopes_functions(const struct hl_scopes *scopes)
{
    hl_dies functions = {};

    HL_EACH(scope, scopes->found)
        if (scope->outer == HL_NONE)
            HL_PUSH(functions, scope->die);
    return functions;
}

size_t hl_scopes_frames(struct hl_scopes *scopes, size_t index, struct hl_source_frame *frames)
{
    const struct hl_location *outline = &scopes->unit->entries.at[index]->location;
    const struct hl_function *symbol = outline->frames[outline->depth - 1].function;
    struct hl_source_frame frame = {};
    size_t depth = 0;

    for (hl_id id = scopes->innermost[index]; id != HL_NONE; id = scopes->found.at[id].outer) {
        struct scope *scope = &scopes->found.at[id];
        bool is_inlined = scope->outer != HL_NONE;
        frame.function =
            hl_declared_function(&scopes->declarations, &scope->die, is_inlined ? nullptr : symbol);
        if (frame.function)
            frames[depth++] = frame;
        else if (!is_inlined)
            frames[depth++] = (struct hl_source_frame){symbol, frame.file, frame.line};
        else
            continue;
        frame = hl_declared_call(&scopes->declarations, &scope->die);
    }
    if (!depth)
        frames[depth++] = (struct hl_source_frame){.function = symbol};
    return depth;
}

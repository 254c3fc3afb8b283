#include "symbols/declarations.h"

#include "base/text.h"
#include "symbols/names.h"

#include <dwarf.h>
#include <libiberty/libiberty.h>
#include <string.h>

enum { MOST_LINKS = 16, DEEPEST_NESTING = 64 };

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static unsigned number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;

    dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number);
    return number;
}

/* A file's number counts in the unit that the attribute came from, which under LTO is another. */
static const char *file_of(struct hl_declarations *declarations, Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    Dwarf_Die root = declarations->unit->root;
    Dwarf_Files *files;

    if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number) != 0 ||
        (attribute.cu != declarations->tree.cu &&
         !dwarf_cu_die(attribute.cu, &root, nullptr, nullptr, nullptr, nullptr, nullptr,
                       nullptr)) ||
        dwarf_getsrcfiles(&root, &files, nullptr) != 0)
        return nullptr;
    const char *folder = hl_dwarf_folder(&root);
    return hl_dwarf_path(declarations->dwarf, folder ? folder : declarations->unit->folder,
                         dwarf_filesrc(files, number, nullptr, nullptr));
}

static Dwarf_Die followed(Dwarf_Die die, unsigned link)
{
    Dwarf_Attribute attribute;
    Dwarf_Die target;

    for (int i = 0;
         i < MOST_LINKS && dwarf_formref_die(dwarf_attr(&die, link, &attribute), &target); i++)
        die = target;
    return die;
}

static hl_dies children_of(struct hl_declarations *declarations, Dwarf_Die *parent)
{
    hl_id *id = hl_map_slot(&declarations->family_ids, (uintptr_t)parent->addr, 0);

    if (*id == HL_NONE) {
        hl_dies children = {};
        Dwarf_Die child;
        for (int status = dwarf_child(parent, &child); status == 0;
             status = dwarf_siblingof(&child, &child))
            HL_PUSH(children, child);
        *id = declarations->families.count;
        HL_PUSH(declarations->families, children);
    }
    return declarations->families.at[*id];
}

/* Fills in the entries around DIE, outermost first and without the unit. Returns their number. */
static size_t ancestors_of(struct hl_declarations *declarations, Dwarf_Die *die,
                           Dwarf_Die ancestors[DEEPEST_NESTING])
{
    Dwarf_Die parent;
    size_t count = 0;

    static_assert(offsetof(Dwarf_Die, addr) == 0 && sizeof parent.addr == sizeof(uint64_t),
                  "entries are searched by their address");
    if (!dwarf_diecu(die, &parent, nullptr, nullptr))
        return 0;
    while (count < DEEPEST_NESTING) {
        hl_dies children = children_of(declarations, &parent);
        size_t next = HL_FIRST_FROM((uintptr_t)die->addr + 1, children);
        if (!next || children.at[next - 1].addr == die->addr)
            break;
        parent = ancestors[count++] = children.at[next - 1];
    }
    return count;
}

static const struct hl_function *describe(struct hl_declarations *declarations, Dwarf_Die *die,
                                          const struct hl_function *symbol, unsigned depth);

/* The function that DIE is declared in, or nullptr. FIRST_INSIDE gets the index of the next
 * ancestor.
 */
static const struct hl_function *host_of(struct hl_declarations *declarations, Dwarf_Die *ancestors,
                                         size_t *first_inside, unsigned depth)
{
    for (; *first_inside > 0; --*first_inside)
        if (dwarf_tag(&ancestors[*first_inside - 1]) == DW_TAG_subprogram)
            return depth < MOST_LINKS
                       ? describe(declarations, &ancestors[*first_inside - 1], nullptr, depth + 1)
                       : nullptr;
    return nullptr;
}

static bool is_unnamed(Dwarf_Die *die)
{
    const char *name = dwarf_diename(die);

    return !name || name[0] == '<';
}

static bool is_written_before(Dwarf_Die *first, Dwarf_Die *second)
{
    int order = HL_COMPARE(number_of(first, DW_AT_decl_line), number_of(second, DW_AT_decl_line));

    if (!order)
        order =
            HL_COMPARE(number_of(first, DW_AT_decl_column), number_of(second, DW_AT_decl_column));
    return order ? order < 0 : first->addr < second->addr;
}

/* Unlike its line, a lambda's number in SCOPE survives most edits. */
static unsigned lambdas_before(struct hl_declarations *declarations, Dwarf_Die *closure,
                               Dwarf_Die *scope, unsigned depth)
{
    hl_dies children = children_of(declarations, scope);
    unsigned count = 0;

    HL_EACH(child, children) {
        if (dwarf_tag(child) == DW_TAG_lexical_block && depth < DEEPEST_NESTING)
            count += lambdas_before(declarations, closure, child, depth + 1);
        else if (dwarf_tag(child) == dwarf_tag(closure) && is_unnamed(child))
            count += is_written_before(child, closure);
    }
    return count;
}

/* The name of the type at INDEX in ANCESTORS, numbered as the demangler numbers lambdas. */
static const char *lambda_name(struct hl_declarations *declarations, Dwarf_Die *ancestors,
                               size_t index)
{
    Dwarf_Die *closure = &ancestors[index], scope;

    while (index && dwarf_tag(&ancestors[index - 1]) == DW_TAG_lexical_block)
        index--;
    if (index)
        scope = ancestors[index - 1];
    else if (!dwarf_diecu(closure, &scope, nullptr, nullptr))
        return "{lambda}";
    return hl_intern_format(&declarations->dwarf->symbols->strings, "{lambda#%u}",
                            1 + lambdas_before(declarations, closure, &scope, 0));
}

/* g++ gives no linkage name to what other units cannot call, such as a lambda. */
static const char *qualified_name(struct hl_declarations *declarations, Dwarf_Die *die,
                                  const char *name, unsigned depth)
{
    struct hl_strings *strings = &declarations->dwarf->symbols->strings;
    Dwarf_Die declaration = followed(followed(*die, DW_AT_abstract_origin), DW_AT_specification);
    Dwarf_Die ancestors[DEEPEST_NESTING];
    size_t count = ancestors_of(declarations, &declaration, ancestors), first = count;
    const struct hl_function *host = host_of(declarations, ancestors, &first, depth);
    bool is_call_operator = hl_starts_with(name, "operator()");

    for (size_t i = count; i-- > first;) {
        int tag = dwarf_tag(&ancestors[i]);
        const char *part = dwarf_diename(&ancestors[i]);
        if (tag == DW_TAG_lexical_block)
            continue;
        if (is_unnamed(&ancestors[i]))
            part = tag == DW_TAG_namespace ? "(anonymous namespace)"
                   : is_call_operator      ? lambda_name(declarations, ancestors, i)
                                           : "{unnamed type}";
        name = hl_intern_format(strings, "%s::%s", part, name);
    }
    return host ? hl_intern_format(strings, "%s::%s", host->short_name, name) : name;
}

static bool is_cplusplus(Dwarf_Die *die)
{
    Dwarf_Die origin = followed(*die, DW_AT_abstract_origin), root;
    int language = dwarf_diecu(&origin, &root, nullptr, nullptr) ? dwarf_srclang(&root) : -1;

    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
           language == DW_LANG_C_plus_plus_14;
}

/* GCC declares the body of an OpenMP construct inside the function that it came from. */
static const struct hl_function *openmp_host(struct hl_declarations *declarations, Dwarf_Die *die,
                                             unsigned depth)
{
    Dwarf_Die origin = followed(*die, DW_AT_abstract_origin), ancestors[DEEPEST_NESTING];
    size_t count = ancestors_of(declarations, &origin, ancestors);

    return host_of(declarations, ancestors, &count, depth);
}

static const struct hl_function *describe(struct hl_declarations *declarations, Dwarf_Die *die,
                                          const struct hl_function *symbol, unsigned depth)
{
    struct hl_symbols *symbols = declarations->dwarf->symbols;
    const char *name = text_of(die, DW_AT_name), *linkage = text_of(die, DW_AT_linkage_name);
    const char *symbol_name = symbol && symbol->named ? symbol->linkage_name : nullptr;

    linkage = linkage ? linkage : text_of(die, DW_AT_MIPS_linkage_name);
    if (!name && !linkage)
        return nullptr;
    const struct hl_function *host =
        name && strstr(name, "._omp_fn.") ? openmp_host(declarations, die, depth) : nullptr;
    if (host)
        return host;
    if (!linkage && is_cplusplus(die))
        name = qualified_name(declarations, die, name, depth);
    /* glibc defines __libc_malloc, and exports it as malloc. */
    else if (name && symbol_name && strspn(name, "_") > strspn(symbol_name, "_"))
        name = symbol_name;

    struct hl_function function = hl_name_function(&symbols->strings, linkage, name);
    function.linkage_name = symbol_name ? symbol_name : function.linkage_name;
    function.file = file_of(declarations, die, DW_AT_decl_file);
    function.line = function.file ? number_of(die, DW_AT_decl_line) : 0;
    /* Some releases of clang do not say which function an OpenMP construct came from. */
    if (function.file && hl_starts_with(function.name, ".omp_"))
        function.name = function.short_name = hl_intern_format(
            &symbols->strings, "[OpenMP region at %s:%u]", lbasename(function.file), function.line);
    return hl_store_function(symbols, &function);
}

const struct hl_function *hl_declared_function(struct hl_declarations *declarations, Dwarf_Die *die,
                                               const struct hl_function *symbol)
{
    Dwarf_Die origin = followed(*die, DW_AT_abstract_origin);
    hl_id *id = hl_map_slot(&declarations->function_ids, (uintptr_t)origin.addr, (uintptr_t)symbol);

    if (*id == HL_NONE) {
        *id = declarations->functions.count;
        HL_PUSH(declarations->functions, describe(declarations, &origin, symbol, 0));
    }
    return declarations->functions.at[*id];
}

struct hl_source_frame hl_declared_call(struct hl_declarations *declarations, Dwarf_Die *die)
{
    unsigned line = number_of(die, DW_AT_call_line);
    const char *file = line ? file_of(declarations, die, DW_AT_call_file) : nullptr;

    return (struct hl_source_frame){.file = file, .line = file ? line : 0};
}

void hl_declarations_free(struct hl_declarations *declarations)
{
    HL_EACH(family, declarations->families)
        free(family->at);
    free(declarations->families.at);
    free(declarations->functions.at);
    hl_map_free(&declarations->function_ids);
    hl_map_free(&declarations->family_ids);
}

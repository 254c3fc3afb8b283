#include "symbols/names.h"

#include "base/text.h"

#include <libiberty/demangle.h>
#include <libiberty/libiberty.h>
#include <string.h>

/* The demangler keeps about 64 bytes on the stack for each byte of a name. */
enum { LONGEST_MANGLED_NAME = 32 << 10 };

#ifndef DMGL_NO_RECURSE_LIMIT /* binutils before 2.32 had no limit to lift */
#define DMGL_NO_RECURSE_LIMIT 0
#endif

/* NAME without a symbol version, or what compilers add to the parts and copies of a function. */
static const char *without_suffix(struct hl_strings *strings, const char *name)
{
    static const char *const suffixes[] = {
        "._omp_fn.", ".omp_outlined", ".cold",         ".constprop.", ".isra.",
        ".part.",    ".lto_priv.",    ".llvm.",        ".__uniq.",    ".localalias",
        "._loopfn.", ".simdclone.",   ".specialized.", "@@",          "@GLIBC",
    };

    for (const char *at = name; *at && (at = strpbrk(at + 1, ".@"));)
        for (size_t i = 0; i < HL_COUNT_OF(suffixes); i++)
            if (hl_starts_with(at, suffixes[i]))
                return hl_intern_bytes(strings, name, at - name);
    return hl_intern(strings, name);
}

/* The length of the operator's name at TEXT, whose brackets enclose nothing; 0 if there is none. */
static size_t operator_length(const char *text)
{
    static const char *const symbols[] = {"<=>", "<<", ">>", "->", "()", "<", ">"};

    if (hl_starts_with(text, "operator"))
        for (size_t i = 0; i < HL_COUNT_OF(symbols); i++)
            if (hl_starts_with(text + strlen("operator"), symbols[i]))
                return strlen("operator") + strlen(symbols[i]);
    return 0;
}

/* The length of what a short name leaves out at TEXT, apart from brackets. */
static size_t noise_length(const char *text)
{
    static const char *const namespaces[] = {"(anonymous namespace)::", "__cxx11::", "__1::"};

    for (size_t i = 0; i < HL_COUNT_OF(namespaces); i++)
        if (hl_starts_with(text, namespaces[i]))
            return strlen(namespaces[i]);
    if (hl_starts_with(text, "[abi:"))
        return strcspn(text, "]") + (strchr(text, ']') != nullptr);
    if (hl_starts_with(text, " const::"))
        return strlen(" const");
    if (hl_starts_with(text, "::<") && !hl_starts_with(text, "::<impl "))
        return strlen("::");
    return hl_starts_with(text, " <");
}

/* NAME without template arguments and parameters. */
static const char *without_arguments(struct hl_strings *strings, const char *name)
{
    /* In Rust's <Type as Trait>::method, the brackets hold the name's main part. */
    if (name[0] == '<' || strstr(name, "::<impl "))
        return hl_intern(strings, name);

    char *kept = xmalloc(strlen(name) + 1), *end = kept;
    unsigned depth = 0;
    for (const char *at = name; *at;) {
        at += depth ? strcspn(at, "<>()o-") : 0;
        if (!*at)
            break;
        size_t length = noise_length(at);
        if (!length && (length = operator_length(at))) {
            end = depth ? end : mempcpy(end, at, length);
        } else if (!length) {
            length = hl_starts_with(at, "->") && depth ? 2 : 1;
            if (*at == '<' || *at == '(')
                depth++;
            else if (depth)
                depth -= *at == '>' || *at == ')';
            else
                *end++ = *at;
        }
        at += length;
    }
    const char *result = end > kept ? hl_intern_bytes(strings, kept, end - kept) : name;
    free(kept);
    return result;
}

static const char *demangled(struct hl_strings *strings, const char *symbol, int style)
{
    char *text = cplus_demangle(symbol, style | DMGL_AUTO | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT);

    return hl_intern_and_free(strings, text);
}

static bool name_mangled(struct hl_strings *strings, const char *symbol, struct hl_function *names)
{
    if ((!hl_starts_with(symbol, "_Z") && !hl_starts_with(symbol, "_R")) ||
        strlen(symbol) > LONGEST_MANGLED_NAME)
        return false;
    const char *bare = demangled(strings, symbol, 0);
    if (!bare)
        return false;
    const char *full = demangled(strings, symbol, DMGL_PARAMS | DMGL_RET_DROP);
    names->name = full ? full : bare;
    names->short_name = without_arguments(strings, bare);
    return true;
}

/* Procedures of modules, as gfortran, flang and Intel's compilers name them. */
static bool name_fortran(struct hl_strings *strings, const char *symbol, struct hl_function *names)
{
    static const struct {
        const char *before, *between, *after;
    } forms[] = {{"__", "_MOD_", ""}, {"_QM", "P", ""}, {"", "_mp_", "_"}};

    for (size_t i = 0; i < HL_COUNT_OF(forms); i++) {
        if (!hl_starts_with(symbol, forms[i].before) || !hl_ends_with(symbol, forms[i].after))
            continue;
        const char *module = symbol + strlen(forms[i].before);
        const char *between = strstr(module, forms[i].between);
        const char *procedure = between ? between + strlen(forms[i].between) : "";
        if (between == module || strlen(procedure) <= strlen(forms[i].after))
            continue;
        names->short_name =
            hl_intern_bytes(strings, procedure, strlen(procedure) - strlen(forms[i].after));
        names->name = hl_intern_format(strings, "%.*s::%s", (int)(between - module), module,
                                       names->short_name);
        return true;
    }
    return false;
}

struct hl_function hl_name_function(struct hl_strings *strings, const char *linkage_name,
                                    const char *source_name)
{
    const char *symbol = without_suffix(strings, linkage_name ? linkage_name : source_name);
    struct hl_function names = {.linkage_name = symbol, .named = true};

    if (name_mangled(strings, symbol, &names) || name_fortran(strings, symbol, &names))
        return names;
    if (source_name) {
        names.name = without_suffix(strings, source_name);
        names.short_name = without_arguments(strings, names.name);
    } else {
        names.name = names.short_name = strcmp(symbol, "MAIN__") == 0 ? "MAIN" : symbol;
    }
    return names;
}

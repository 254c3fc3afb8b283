#include "symbols/binary.h"

#include "base/clock.h"
#include "symbols/paths.h"

#include <elfutils/libdwelf.h>
#include <libiberty/libiberty.h>
#include <string.h>
#include <zlib.h>

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

static bool has_build_id(Elf *elf, const uint8_t *build_id, size_t size)
{
    const void *found;
    return dwelf_elf_gnu_build_id(elf, &found) == (ssize_t)size && !memcmp(found, build_id, size);
}

static bool is_module(const struct hl_elf *file, const struct hl_module_identity *identity)
{
    const void *build_id;

    if (identity->build_id_size)
        return has_build_id(file->elf, identity->build_id, identity->build_id_size);
    /* An archive keeps only the whole seconds. */
    uint64_t fraction = file->status.st_mtim.tv_nsec ? 0 : identity->modified_unix_ns % HL_NS_PER_S;
    return dwelf_elf_gnu_build_id(file->elf, &build_id) <= 0 &&
           (uint64_t)file->status.st_size == identity->file_size &&
           hl_timespec_ns(file->status.st_mtim) + fraction == identity->modified_unix_ns;
}

static bool has_dwarf(Elf *elf)
{
    return hl_section_named(elf, ".debug_info").handle ||
           hl_section_named(elf, ".zdebug_info").handle;
}

static enum hl_module_state state_of(Elf *elf)
{
    if (!elf)
        return HL_SYMBOLS_MISSING;
    return has_dwarf(elf)                            ? HL_SYMBOLS_LINES
           : hl_section_named(elf, ".symtab").handle ? HL_SYMBOLS_NAMES
                                                     : HL_SYMBOLS_STRIPPED;
}

/* Takes the first candidate that is the module, and returns whether it saw any other ELF file. */
static bool try_candidates(struct hl_binary *binary, struct hl_strings *candidates,
                           const struct hl_module_identity *identity)
{
    bool saw_other = false;

    for (size_t i = 0; i < candidates->texts.count && !binary->code.elf; i++) {
        binary->code = hl_elf_open(candidates->texts.at[i]);
        if (binary->code.elf && !is_module(&binary->code, identity)) {
            saw_other = true;
            hl_elf_close(&binary->code);
        }
    }
    hl_strings_free(candidates);
    return saw_other;
}

static void find_code(struct hl_binary *binary, const struct hl_module_identity *identity,
                      const struct hl_symbol_options *options)
{
    struct hl_strings candidates = {};

    hl_add_mapped_paths(&candidates, options, identity->path);
    hl_add_moved_paths(&candidates, options->debug_dirs, options->debug_dir_count, identity->path);
    if (try_candidates(binary, &candidates, identity))
        binary->state = HL_SYMBOLS_MISMATCHED;
    if (!binary->code.elf && options->pid) {
        hl_add_held_paths(&candidates, options->pid);
        try_candidates(binary, &candidates, identity);
    }
}

static void add_build_id_paths(struct hl_strings *candidates, const uint8_t *build_id, size_t size,
                               const struct hl_symbol_options *options)
{
    struct hl_build_id_text hex = hl_build_id_text(build_id, size);

    for (size_t i = 0; size && i <= options->debug_dir_count; i++)
        hl_intern_format(candidates, "%s/.build-id/%.2s/%s.debug",
                         i < options->debug_dir_count ? options->debug_dirs[i]
                                                      : SYSTEM_DEBUG_FOLDER,
                         hex.text, hex.text + 2);
}

/* The places that gdb knows for a debug link, and the same name in the user's folders. */
static void add_link_paths(struct hl_strings *candidates, const char *module, const char *link,
                           const struct hl_symbol_options *options)
{
    int folder_length = lbasename(module) - module;
    char *beside = xasprintf("%.*s%s", folder_length, module, link);

    hl_add_moved_paths(candidates, options->debug_dirs, options->debug_dir_count, beside);
    hl_add_mapped_paths(candidates, options, beside);
    hl_intern_format(candidates, "%.*s.debug/%s", folder_length, module, link);
    hl_intern_format(candidates, SYSTEM_DEBUG_FOLDER "%s", beside);
    free(beside);
}

static bool has_crc(Elf *elf, uint32_t crc)
{
    size_t size;
    const char *bytes = elf_rawfile(elf, &size);
    return bytes && crc32_z(0, (const Bytef *)bytes, size) == crc;
}

/* The candidate that tells most, among those with BUILD_ID or, lacking that, with CRC. */
static struct hl_elf best_debug_file(struct hl_strings *candidates, const uint8_t *build_id,
                                     size_t size, uint32_t crc)
{
    struct hl_elf best = {};

    for (size_t i = 0; i < candidates->texts.count && !has_dwarf(best.elf); i++) {
        struct hl_elf file = hl_elf_open(candidates->texts.at[i]);
        if (state_of(file.elf) > state_of(best.elf) &&
            (size ? has_build_id(file.elf, build_id, size) : has_crc(file.elf, crc))) {
            hl_elf_close(&best);
            best = file;
        } else {
            hl_elf_close(&file);
        }
    }
    hl_strings_free(candidates);
    return best;
}

struct hl_elf hl_elf_by_build_id(const uint8_t *build_id, size_t size, const char *path,
                                 const struct hl_symbol_options *options)
{
    struct hl_strings candidates = {};

    add_build_id_paths(&candidates, build_id, size, options);
    if (path) {
        hl_add_mapped_paths(&candidates, options, path);
        hl_add_moved_paths(&candidates, options->debug_dirs, options->debug_dir_count, path);
    }
    return best_debug_file(&candidates, build_id, size, 0);
}

static void find_debug_file(struct hl_binary *binary, const struct hl_module_identity *identity,
                            const struct hl_symbol_options *options)
{
    struct hl_strings candidates = {};
    GElf_Word crc = 0;
    const char *link = binary->code.elf ? dwelf_elf_gnu_debuglink(binary->code.elf, &crc) : nullptr;

    add_build_id_paths(&candidates, identity->build_id, identity->build_id_size, options);
    if (link)
        add_link_paths(&candidates, identity->path, link, options);
    if (identity->build_id_size) {
        char *usual_link = concat(lbasename(identity->path), ".debug", nullptr);
        add_link_paths(&candidates, identity->path, usual_link, options);
        hl_add_moved_paths(&candidates, options->debug_dirs, options->debug_dir_count,
                           identity->path);
        free(usual_link);
    }
    binary->debug = best_debug_file(&candidates, identity->build_id, identity->build_id_size, crc);
}

struct hl_binary *hl_binary_open(const struct hl_module_identity *identity,
                                 const struct hl_symbol_options *options)
{
    struct hl_binary *binary = XCNEW(struct hl_binary);

    if (identity->kind == HL_MODULE_IS_FILE) {
        find_code(binary, identity, options);
        if (!has_dwarf(binary->code.elf))
            find_debug_file(binary, identity, options);
        if (!binary->debug.elf && state_of(binary->code.elf) == HL_SYMBOLS_STRIPPED)
            binary->debug = hl_elf_embedded(binary->code.elf);
        hl_elf_release_descriptor(&binary->code);
        hl_elf_release_descriptor(&binary->debug);
        binary->state = HL_MAX(binary->state, state_of(binary->code.elf));
        binary->state = HL_MAX(binary->state, state_of(binary->debug.elf));
    } else if (identity->kind == HL_MODULE_IS_GENERATED) {
        binary->state = identity->image_size ? HL_SYMBOLS_NAMES : HL_SYMBOLS_MISSING;
    } else if (identity->image_size) {
        binary->code =
            hl_elf_in_memory(xmemdup(identity->image, identity->image_size, identity->image_size),
                             identity->image_size);
        binary->state = binary->code.elf ? HL_SYMBOLS_STRIPPED : HL_SYMBOLS_MISSING;
    }
    return binary;
}

void hl_binary_close(struct hl_binary *binary)
{
    hl_elf_close(&binary->code);
    hl_elf_close(&binary->debug);
    free(binary);
}

const struct hl_elf *hl_binary_dwarf_file(const struct hl_binary *binary)
{
    return has_dwarf(binary->debug.elf) ? &binary->debug : &binary->code;
}

uint64_t hl_binary_dwarf_size(const struct hl_binary *binary)
{
    const Elf64_Shdr *header =
        hl_section_named(hl_binary_dwarf_file(binary)->elf, ".debug_info").header;
    return header ? header->sh_size : 0;
}

struct hl_text hl_binary_text(const struct hl_binary *binary, uint64_t address)
{
    size_t count = 0, file_size = 0;
    const uint8_t *file = (const uint8_t *)elf_rawfile(binary->code.elf, &file_size);
    const Elf64_Phdr *segments = elf64_getphdr(binary->code.elf);

    if (!file || !segments || elf_getphdrnum(binary->code.elf, &count) != 0)
        return (struct hl_text){};
    for (const Elf64_Phdr *segment = segments; segment < segments + count; segment++)
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
            address - segment->p_vaddr < segment->p_filesz && segment->p_offset <= file_size &&
            segment->p_filesz <= file_size - segment->p_offset)
            return (struct hl_text){file + segment->p_offset, segment->p_vaddr, segment->p_filesz};
    return (struct hl_text){};
}

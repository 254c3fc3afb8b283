#include "symbols/libbfd.h"

#include "base/text.h"

#define PACKAGE "hotline" /* bfd.h insists on one */
#include <bfd.h>

/* A static libbfd 2.46 passes nullptr, which an older libiberty beside it does not expect. */
void __real_objalloc_free(void *pool);
void __wrap_objalloc_free(void *pool);
void __wrap_objalloc_free(void *pool)
{
    if (pool)
        __real_objalloc_free(pool);
}

static void ignore_complaint(const char *, va_list) {}

static void replace_content(asection *section, const uint8_t *bytes, size_t size)
{
    if (section && bytes) {
        section->contents = (bfd_byte *)bytes;
        section->size = size;
        section->flags |= SEC_IN_MEMORY;
    }
}

/* Newer releases would free the contents, which are not theirs. */
void hl_bfd_close(struct bfd *file)
{
    if (!file)
        return;
    for (asection *section = file->sections; section; section = section->next)
        if (hl_starts_with(section->name, ".debug_"))
            section->contents = nullptr;
    bfd_close(file);
}

/* libbfd copies each section that it uses. It gets them as libdw has them, already inflated, but
 * not the names: they are half of a C++ program's DWARF, and declarations.c reads the few that
 * matter. */
struct bfd *hl_bfd_open(struct hl_dwarf *dwarf, const struct hl_excerpt *excerpt)
{
    bfd_init();
    bfd_set_error_handler(ignore_complaint);
    struct bfd *file = bfd_openr(dwarf->file.path, nullptr);
    if (!file || !bfd_check_format(file, bfd_object)) {
        hl_bfd_close(file);
        return nullptr;
    }
    for (asection *section = file->sections; section; section = section->next)
        if (hl_starts_with(section->name, ".debug_")) {
            struct hl_text content = hl_dwarf_section(dwarf, section->name);
            replace_content(section, content.bytes, content.size);
        }
    replace_content(bfd_get_section_by_name(file, ".debug_str"), (const uint8_t *)"", 1);
    replace_content(bfd_get_section_by_name(file, ".debug_info"), excerpt->info.at,
                    excerpt->info.count);
    replace_content(bfd_get_section_by_name(file, ".debug_abbrev"), excerpt->abbreviations.at,
                    excerpt->abbreviations.count);
    return file;
}

void hl_bfd_lines(struct bfd *file, uint64_t address, struct hl_chain *chain)
{
    asection *section = file ? file->sections : nullptr;
    const char *source, *function;
    unsigned line;

    while (section && !(section->flags & SEC_CODE && address - section->vma < section->size))
        section = section->next;
    chain->depth = 0;
    for (bool found =
             section && bfd_find_nearest_line(file, section, nullptr, address - section->vma,
                                              &source, &function, &line);
         found && chain->depth < HL_MAX_INLINE_DEPTH;
         found = bfd_find_inliner_info(file, &source, &function, &line))
        chain->frames[chain->depth++] = (struct hl_source_frame){.file = source, .line = line};
}

#include "symbols/elf_file.h"

#include "symbols/paths.h"

#include <libiberty/libiberty.h>
#include <lzma.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_EMBEDDED_FILE = 1 << 30 };

static Elf *if_supported(Elf *elf)
{
    const Elf64_Ehdr *header = elf_kind(elf) == ELF_K_ELF ? elf64_getehdr(elf) : nullptr;

    if (header && header->e_ident[EI_DATA] == ELFDATA2LSB)
        return elf;
    elf_end(elf);
    return nullptr;
}

struct hl_elf hl_elf_open(const char *path)
{
    struct hl_elf file = {};

    file.descriptor = hl_open_regular(path, &file.status);
    if (file.descriptor < 0)
        return (struct hl_elf){};
    elf_version(EV_CURRENT);
    file.elf = if_supported(elf_begin(file.descriptor, ELF_C_READ_MMAP_PRIVATE, nullptr));
    file.path = xstrdup(path);
    if (!file.elf)
        hl_elf_close(&file);
    return file;
}

struct hl_elf hl_elf_in_memory(void *image, size_t size)
{
    elf_version(EV_CURRENT);
    struct hl_elf file = {.elf = if_supported(elf_memory(image, size)), .image = image};

    if (!file.elf)
        hl_elf_close(&file);
    return file;
}

struct hl_elf hl_elf_embedded(Elf *elf)
{
    struct hl_text packed = hl_section_content(hl_section_named(elf, ".gnu_debugdata"));
    lzma_ret result = LZMA_BUF_ERROR;
    void *image = nullptr;
    size_t size = 0;

    for (size_t room = 16 * packed.size;
         room && room <= LARGEST_EMBEDDED_FILE && result == LZMA_BUF_ERROR; room *= 4) {
        image = xrealloc(image, room);
        result =
            lzma_stream_buffer_decode(&(uint64_t){LARGEST_EMBEDDED_FILE}, 0, nullptr, packed.bytes,
                                      &(size_t){}, packed.size, image, &size, room);
    }
    return hl_elf_in_memory(image, result == LZMA_OK ? size : 0);
}

void hl_elf_release_descriptor(struct hl_elf *file)
{
    if (file->path && file->descriptor >= 0) {
        elf_cntl(file->elf, ELF_C_FDREAD);
        close(file->descriptor);
        file->descriptor = -1;
    }
}

void hl_elf_close(struct hl_elf *file)
{
    hl_elf_release_descriptor(file);
    elf_end(file->elf);
    free(file->image);
    free(file->path);
    *file = (struct hl_elf){};
}

bool hl_next_section(Elf *elf, struct hl_section *section)
{
    size_t names;

    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return false;
    while ((section->handle = elf_nextscn(elf, section->handle))) {
        section->header = elf64_getshdr(section->handle);
        section->name =
            section->header ? elf_strptr(elf, names, section->header->sh_name) : nullptr;
        if (section->name && section->header->sh_type != SHT_NOBITS && section->header->sh_size)
            return true;
    }
    return false;
}

struct hl_section hl_section_named(Elf *elf, const char *name)
{
    for (struct hl_section section = {}; hl_next_section(elf, &section);)
        if (strcmp(section.name, name) == 0)
            return section;
    return (struct hl_section){};
}

struct hl_text hl_section_content(struct hl_section section)
{
    const Elf_Data *data = section.handle ? elf_getdata(section.handle, nullptr) : nullptr;

    return data && data->d_buf
               ? (struct hl_text){data->d_buf, section.header->sh_addr, data->d_size}
               : (struct hl_text){};
}

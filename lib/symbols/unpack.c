#include "symbols/unpack.h"

#include "base/output.h"
#include "base/text.h"
#include "symbols/cache.h"

#include <libdeflate.h>
#include <libiberty/libiberty.h>
#include <unistd.h>

/* A copy of anything larger would not stay in the cache. */
enum { LARGEST_PACKED_FILE = 64 << 20 };

/* The most that the deflate format can shrink anything. */
enum { MOST_INFLATION = 1032 };

typedef HL_VECTOR(void *) block_list;

static bool is_compressed(const struct hl_elf *file)
{
    const Elf64_Shdr *header = hl_section_named(file->elf, ".debug_info").header;
    return header && header->sh_flags & SHF_COMPRESSED;
}

/* nullptr if it is to have none. */
static char *path_of_copy(const struct hl_elf *file)
{
    return is_compressed(file) && file->status.st_size <= LARGEST_PACKED_FILE
               ? hl_cache_path(file, ".dwarf")
               : nullptr;
}

static bool is_needed(const char *name)
{
    return hl_is_one_of(
        name, ".debug_info .debug_abbrev .debug_line .debug_line_str .debug_str "
              ".debug_str_offsets .debug_addr .debug_ranges .debug_rnglists "
              ".debug_types .debug_aranges .gnu_debugaltlink .note.gnu.build-id .shstrtab");
}

/* With libdeflate, which is twice as fast as libelf's zlib. The bytes go into MEMORY. */
static bool inflate_section(Elf_Scn *section, Elf64_Shdr *header, Elf_Data *data,
                            block_list *memory)
{
    const Elf64_Chdr *packing = elf64_getchdr(section);
    const Elf_Data *packed = elf_rawdata(section, nullptr);

    if (!packing || !packed || packing->ch_type != ELFCOMPRESS_ZLIB ||
        packing->ch_size / MOST_INFLATION > packed->d_size)
        return false;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    data->d_size = packing->ch_size;
    data->d_buf = HL_PUSH(*memory, xmalloc(data->d_size));
    data->d_align = header->sh_addralign = 1;
    header->sh_flags &= ~(Elf64_Xword)SHF_COMPRESSED;
    bool sound =
        inflater && libdeflate_zlib_decompress(inflater, (char *)packed->d_buf + sizeof *packing,
                                               packed->d_size - sizeof *packing, data->d_buf,
                                               data->d_size, nullptr) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return sound;
}

/* Sections that are not needed stay, without content: libbfd finds an address by its section. */
static bool copy_section(Elf *from, Elf_Scn *section, Elf *to, block_list *memory)
{
    Elf_Scn *copy = elf_newscn(to);
    Elf64_Shdr *header = elf64_getshdr(copy), *original = elf64_getshdr(section);
    Elf_Data *data = elf_newdata(copy);
    size_t names;

    if (!header || !original || !data || elf_getshdrstrndx(from, &names) != 0)
        return false;
    const char *name = elf_strptr(from, names, original->sh_name);
    if (!name || !is_needed(name) || original->sh_type == SHT_NOBITS) {
        bool is_loaded = original->sh_flags & SHF_ALLOC;
        *header = (Elf64_Shdr){.sh_name = original->sh_name,
                               .sh_type = is_loaded ? SHT_NOBITS : SHT_NULL,
                               .sh_flags = original->sh_flags & (SHF_ALLOC | SHF_EXECINSTR),
                               .sh_addr = original->sh_addr};
        data->d_size = is_loaded ? original->sh_size : 0;
        data->d_align = 1;
        return true;
    }
    *header = *original;
    if (original->sh_flags & SHF_COMPRESSED && inflate_section(section, header, data, memory))
        return true;
    if (original->sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0)
        return false;
    const Elf_Data *content = elf_getdata(section, nullptr);
    *header = *elf64_getshdr(section);
    if (content)
        *data = *content;
    return content;
}

static bool write_copy(const char *packed_path, int descriptor)
{
    struct hl_elf packed = hl_elf_open(packed_path);
    Elf *copy = elf_begin(descriptor, ELF_C_WRITE, nullptr);
    Elf64_Ehdr *header = elf64_newehdr(copy);
    bool sound = packed.elf && header;
    block_list memory = {};

    if (sound) {
        *header = *elf64_getehdr(packed.elf);
        header->e_phnum = header->e_phoff = 0;
    }
    for (Elf_Scn *section = nullptr; sound && (section = elf_nextscn(packed.elf, section));)
        sound = copy_section(packed.elf, section, copy, &memory);
    sound = sound && elf_update(copy, ELF_C_WRITE) >= 0;
    elf_end(copy);
    HL_EACH(block, memory)
        free(*block);
    free(memory.at);
    hl_elf_close(&packed);
    return sound;
}

static bool make_copy(const char *packed_path, const char *path)
{
    struct hl_output output;
    struct hl_error unwanted;

    if (!hl_output_open(&output, path, &unwanted))
        return false;
    if (write_copy(packed_path, fileno(output.stream)))
        return hl_output_commit(&output, &unwanted);
    hl_output_discard(&output);
    return false;
}

bool hl_is_packed(const struct hl_elf *file)
{
    char *path = path_of_copy(file);
    bool has_copy = path && access(path, R_OK) == 0;

    free(path);
    return is_compressed(file) && !has_copy;
}

char *hl_unpacked_path(const struct hl_elf *file)
{
    char *path = path_of_copy(file);

    if (path && (access(path, R_OK) == 0 || make_copy(file->path, path)))
        return path;
    free(path);
    return xstrdup(file->path);
}

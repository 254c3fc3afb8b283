#include "runtime/unwind/identity.h"

#include "runtime/unwind/path.h"

#include <stdatomic.h>
#include <string.h>

/* Only the part that is used takes memory. */
enum { MAX_MODULES = 16384, ARENA_SIZE = 4 << 20 };

static _Alignas(HL_ALIGNMENT) char arena[ARENA_SIZE];
static atomic_size_t arena_used;
static const struct hl_module_record *_Atomic records[MAX_MODULES];
static atomic_uint last_number;

const struct hl_module_record *hl_module_record(unsigned number)
{
    return number < MAX_MODULES ? records[number] : NULL;
}

static uintptr_t padded(uintptr_t address, uintptr_t alignment)
{
    return (address + alignment - 1) & -alignment;
}

static uintptr_t find_build_id_in(uintptr_t next, const Elf64_Phdr *segment, size_t *size)
{
    uintptr_t end = next + segment->p_filesz, alignment = segment->p_align == 8 ? 8 : 4;
    struct {
        Elf64_Nhdr header;
        char name[sizeof ELF_NOTE_GNU];
    } note;

    while (next + sizeof note <= end && hl_read_checked(&note, next, sizeof note)) {
        uintptr_t contents = padded(next + sizeof note.header + note.header.n_namesz, alignment);
        *size = note.header.n_descsz;
        if (note.header.n_type == NT_GNU_BUILD_ID && note.header.n_namesz == sizeof note.name &&
            memcmp(note.name, ELF_NOTE_GNU, sizeof note.name) == 0)
            return contents;
        next = padded(contents + *size, alignment);
    }
    return 0;
}

static uintptr_t read_build_id(const struct hl_elf_image *image, struct hl_module_record *record)
{
    struct hl_segments segments;
    Elf64_Phdr segment;

    hl_segments_of(image, &segments);
    while (hl_segments_next(&segments, PT_NOTE, &segment)) {
        size_t size;
        uintptr_t address = find_build_id_in(image->bias + segment.p_vaddr, &segment, &size);
        if (!address || size == 0)
            continue;
        size = size < HL_MAX_BUILD_ID ? size : HL_MAX_BUILD_ID;
        if (!hl_read_checked(record->build_id, address, size))
            return 0;
        record->build_id_size = size;
        return address;
    }
    return 0;
}

static bool is_same_file(const struct hl_module_record *a, const struct hl_module_record *b)
{
    return a->tag == b->tag && memcmp(a->build_id, b->build_id, sizeof a->build_id) == 0 &&
           (a->build_id_size ||
            (a->file_size == b->file_size && a->modified_unix_ns == b->modified_unix_ns)) &&
           memcmp(a->path, b->path, strlen(b->path) + 1) == 0;
}

/* Threads that meet a file at the same moment may give it two numbers. */
static unsigned number_for(struct hl_module_record *record)
{
    size_t size = hl_tag_size(record->tag);

    for (unsigned number = last_number; number > 0; number--) {
        const struct hl_module_record *known = hl_module_record(number);
        if (known && is_same_file(known, record))
            return number;
    }
    if (last_number >= MAX_MODULES)
        return HL_NO_MODULE;

    unsigned number = ++last_number;
    size_t offset = atomic_fetch_add(&arena_used, size);
    if (number >= MAX_MODULES || offset + size > ARENA_SIZE)
        return HL_NO_MODULE;
    record->number = number;
    records[number] = memcpy(arena + offset, record, sizeof *record + strlen(record->path));
    return number;
}

unsigned hl_elf_image_identify(const struct hl_elf_image *image, uintptr_t *build_id_address)
{
    union {
        struct hl_module_record record;
        char room[sizeof(struct hl_module_record) + PATH_MAX];
    } space;
    struct hl_module_record *record = memset(&space, 0, sizeof space.record);

    record->flags = image->kind == HL_ELF_EXECUTABLE ? HL_MODULE_EXECUTABLE
                    : image->kind == HL_ELF_VDSO     ? HL_MODULE_VDSO
                                                     : 0;
    *build_id_address = read_build_id(image, record);
    hl_elf_image_find_file(image, record);
    record->tag = hl_make_tag(HL_RECORD_MODULE, sizeof *record + strlen(record->path) + 1);
    return number_for(record);
}

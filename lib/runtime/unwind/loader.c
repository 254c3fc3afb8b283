#include "runtime/unwind/loader.h"

#include "runtime/auxiliary.h"

#include <link.h>
#include <stdatomic.h>
#include <string.h>

/* Weak, so that it makes no library but libc a dependency. */
#pragma weak _r_debug

/* These stop a walk through a list that changes under it. */
enum { MAX_LINK_MAPS = 1 << 16, MAX_NAMESPACES = 16 };

enum { LINK_MAP_SEARCHED = 2048, REMEMBERED_ABSENCES = 256 };

/* glibc has kept these three together in the private part of its link_map since 1996. They find the
 * program headers also where the ELF header is not mapped, or not at the load address. */
struct private_part {
    uintptr_t headers, entry;
    uint16_t header_count;
};

/* A link_map and its copy. */
struct node {
    uintptr_t address;
    struct link_map map;
};

/* The dynamic section is all that a link_map tells of a module's place. As modules do not
 * interleave, an address can only be in one of the two whose sections are nearest. */
struct neighbours {
    struct node below, above;
    uintptr_t last; /* the link_map that a new one would follow; 0 if there are several lists */
};

/* Generated code is in no module, and finding that out again for each sample would take a system
 * call for each module. These are fingerprints of pages that were in none. */
static _Atomic uint64_t absences[REMEMBERED_ABSENCES];
static _Atomic uintptr_t last_link_map;

void hl_segments_of(const struct hl_elf_image *image, struct hl_segments *segments)
{
    segments->next = image->headers;
    segments->end = image->headers + image->header_count * sizeof(Elf64_Phdr);
    hl_window_open(&segments->window, HL_MAY_VANISH);
}

bool hl_segments_next(struct hl_segments *segments, uint32_t type, Elf64_Phdr *segment)
{
    while (segments->next < segments->end) {
        const uint8_t *bytes = hl_window_at(&segments->window, segments->next, sizeof *segment);
        if (!bytes)
            return false;
        memcpy(segment, bytes, sizeof *segment);
        segments->next += sizeof *segment;
        if (segment->p_type == type)
            return true;
    }
    return false;
}

bool hl_elf_image_segment(const struct hl_elf_image *image, uint32_t type, Elf64_Phdr *segment)
{
    struct hl_segments segments;

    hl_segments_of(image, &segments);
    return hl_segments_next(&segments, type, segment);
}

static bool holds_code(const struct hl_elf_image *image, uintptr_t pc, Elf64_Phdr *segment)
{
    struct hl_segments segments;

    hl_segments_of(image, &segments);
    while (hl_segments_next(&segments, PT_LOAD, segment))
        if (segment->p_flags & PF_X && pc - image->bias - segment->p_vaddr < segment->p_memsz)
            return true;
    return false;
}

static bool read_elf_header(uintptr_t address, Elf64_Ehdr *header)
{
    return hl_read_checked(header, address, sizeof *header) &&
           memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
}

static bool executable_image(struct hl_elf_image *image)
{
    Elf64_Phdr segment;
    Elf64_Ehdr header;

    *image = (struct hl_elf_image){.kind = HL_ELF_EXECUTABLE,
                                   .headers = hl_auxiliary.headers,
                                   .header_count = hl_auxiliary.header_count,
                                   .entry = hl_auxiliary.entry,
                                   .name = hl_auxiliary.executable_name};
    if (hl_elf_image_segment(image, PT_PHDR, &segment))
        image->bias = image->headers - segment.p_vaddr;
    else if (read_elf_header(image->headers - sizeof header, &header))
        image->bias = image->entry - header.e_entry;
    return image->headers != 0;
}

static bool image_with_header(uintptr_t address, enum hl_elf_image_kind kind,
                              struct hl_elf_image *image)
{
    Elf64_Ehdr header;
    Elf64_Phdr first;

    if (!read_elf_header(address, &header))
        return false;
    *image = (struct hl_elf_image){
        .kind = kind, .headers = address + header.e_phoff, .header_count = header.e_phnum};
    if (!hl_elf_image_segment(image, PT_LOAD, &first))
        return false;
    image->bias = address - (first.p_vaddr - first.p_offset);
    image->entry = kind == HL_ELF_LOADER ? image->bias + header.e_entry : 0;
    return true;
}

static bool loader_image(struct hl_elf_image *image)
{
    struct hl_elf_image executable;
    Elf64_Phdr interpreter;

    if (!&_r_debug || !image_with_header(_r_debug.r_ldbase, HL_ELF_LOADER, image))
        return false;
    if (executable_image(&executable) && hl_elf_image_segment(&executable, PT_INTERP, &interpreter))
        image->name = executable.bias + interpreter.p_vaddr;
    return true;
}

/* The first link_map is the executable's, whose values are known. */
static size_t private_part_offset(void)
{
    static atomic_size_t found;
    struct private_part part;
    struct hl_window window;

    hl_window_open(&window, HL_MAY_VANISH);
    for (size_t at = sizeof(struct link_map); !found && at < LINK_MAP_SEARCHED; at += sizeof at) {
        const uint8_t *bytes = hl_window_at(&window, (uintptr_t)_r_debug.r_map + at, sizeof part);
        if (!bytes)
            break;
        memcpy(&part, bytes, sizeof part);
        if (part.headers == hl_auxiliary.headers && part.header_count == hl_auxiliary.header_count)
            found = at;
    }
    return found;
}

static bool library_image(const struct node *node, struct hl_elf_image *image)
{
    size_t offset = node->address ? private_part_offset() : 0;
    struct private_part part;
    Elf64_Phdr dynamic;

    if (!offset || !hl_read_checked(&part, node->address + offset, sizeof part))
        return false;
    *image = (struct hl_elf_image){.kind = HL_ELF_LIBRARY,
                                   .bias = node->map.l_addr,
                                   .headers = part.headers,
                                   .header_count = part.header_count,
                                   .name = (uintptr_t)node->map.l_name};
    /* A link_map that was freed meanwhile fails this. */
    return hl_elf_image_segment(image, PT_DYNAMIC, &dynamic) &&
           image->bias + dynamic.p_vaddr == (uintptr_t)node->map.l_ld;
}

static void search_list(const struct link_map *first, uintptr_t pc, struct neighbours *neighbours)
{
    struct node node = {.address = (uintptr_t)first};

    for (int i = 0; i < MAX_LINK_MAPS && node.address; i++) {
        if (!hl_read_checked(&node.map, node.address, sizeof node.map))
            break;
        uintptr_t dynamic = (uintptr_t)node.map.l_ld;
        if (dynamic <= pc && dynamic > (uintptr_t)neighbours->below.map.l_ld)
            neighbours->below = node;
        if (dynamic > pc && dynamic - 1 < (uintptr_t)neighbours->above.map.l_ld - 1)
            neighbours->above = node;
        neighbours->last = node.address;
        node.address = (uintptr_t)node.map.l_next;
    }
}

/* From version 2, which came with glibc 2.35, a pointer to the next namespace follows each r_debug.
 */
static uintptr_t next_namespace(uintptr_t address, const struct r_debug *debug)
{
    uintptr_t next;

    if (debug->r_version < 2 || !hl_read_checked(&next, address + sizeof *debug, sizeof next))
        return 0;
    return next;
}

static struct neighbours find_neighbours(uintptr_t pc)
{
    struct neighbours neighbours = {0};
    uintptr_t address = (uintptr_t)&_r_debug;
    struct r_debug debug;

    for (int i = 0; i < MAX_NAMESPACES && hl_read_checked(&debug, address, sizeof debug); i++) {
        search_list(debug.r_map, pc, &neighbours);
        address = next_namespace(address, &debug);
        if (i > 0)
            neighbours.last = 0;
    }
    return neighbours;
}

/* It changes with any unloading, and with any loading that a search has seen. */
static uint64_t absence_fingerprint(uintptr_t page, uint32_t epoch, uintptr_t last)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    return ((page * odd + epoch) * odd + last) * odd;
}

static bool is_known_absence(uintptr_t page, uint32_t epoch)
{
    uintptr_t last = last_link_map;
    struct link_map map;

    return epoch && last && _r_debug.r_version < 2 &&
           absences[page % REMEMBERED_ABSENCES] == absence_fingerprint(page, epoch, last) &&
           hl_read_checked(&map, last, sizeof map) && !map.l_next;
}

bool hl_elf_image_at(uintptr_t pc, uint32_t epoch, struct hl_elf_image *image, Elf64_Phdr *segment)
{
    uintptr_t page = pc / HL_SMALLEST_PAGE;

    /* The kernel leaves gaps between the segments that it maps, and libraries may fill them. */
    if (executable_image(image) && holds_code(image, pc, segment))
        return true;
    if (is_known_absence(page, epoch))
        return false;
    if ((image_with_header(hl_auxiliary.vdso, HL_ELF_VDSO, image) &&
         holds_code(image, pc, segment)) ||
        (loader_image(image) && holds_code(image, pc, segment)))
        return true;

    struct neighbours neighbours = find_neighbours(pc);
    if ((library_image(&neighbours.above, image) && holds_code(image, pc, segment)) ||
        (library_image(&neighbours.below, image) && holds_code(image, pc, segment)))
        return true;
    last_link_map = neighbours.last;
    absences[page % REMEMBERED_ABSENCES] = absence_fingerprint(page, epoch, neighbours.last);
    return false;
}

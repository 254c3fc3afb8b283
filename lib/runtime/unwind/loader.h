/* Asks the kernel's auxiliary vector and the dynamic loader's lists what is loaded where, without
 * calling the loader. */
#ifndef HL_RUNTIME_UNWIND_LOADER_H
#define HL_RUNTIME_UNWIND_LOADER_H

#include "runtime/unwind/memory.h"

#include <elf.h>

enum hl_elf_image_kind { HL_ELF_LIBRARY, HL_ELF_EXECUTABLE, HL_ELF_LOADER, HL_ELF_VDSO };

/* An ELF file in memory. */
struct hl_elf_image {
    enum hl_elf_image_kind kind;
    uintptr_t bias; /* from the file's addresses to run-time ones */
    uintptr_t headers;
    unsigned header_count;
    uintptr_t entry; /* 0 unless a process starts there */
    uintptr_t name;  /* the address of the name that it was loaded by, or 0 */
};

/* Finds the IMAGE whose executable SEGMENT holds PC. EPOCH is hl_modules_epoch's. */
bool hl_elf_image_at(uintptr_t pc, uint32_t epoch, struct hl_elf_image *image, Elf64_Phdr *segment);

/* Steps through an image's program headers. Set it up with hl_segments_of. */
struct hl_segments {
    uintptr_t next, end;
    struct hl_window window;
};

void hl_segments_of(const struct hl_elf_image *image, struct hl_segments *segments);

/* Finds the next header of TYPE. */
bool hl_segments_next(struct hl_segments *segments, uint32_t type, Elf64_Phdr *segment);

/* Finds the first header of TYPE. */
bool hl_elf_image_segment(const struct hl_elf_image *image, uint32_t type, Elf64_Phdr *segment);

#endif

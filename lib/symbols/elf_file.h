/* ELF files and their sections, through libelf. */
#ifndef HL_SYMBOLS_ELF_FILE_H
#define HL_SYMBOLS_ELF_FILE_H

#include "symbols/cpu.h"

#include <libelf.h>
#include <sys/stat.h>

/* A 64-bit little-endian ELF file. Without one, everything is zero. */
struct hl_elf {
    Elf *elf;
    char *path; /* nullptr for an image in memory */
    void *image;
    int descriptor; /* libdw looks for split DWARF in its folder */
    struct stat status;
};

struct hl_elf hl_elf_open(const char *path);

/* Takes IMAGE, which is from malloc. */
struct hl_elf hl_elf_in_memory(void *image, size_t size);

/* The compressed symbol table that Red Hat's stripped files keep in .gnu_debugdata. */
struct hl_elf hl_elf_embedded(Elf *elf);

/* FILE stays usable. A job may have more modules than a process may have descriptors. */
void hl_elf_release_descriptor(struct hl_elf *file);

void hl_elf_close(struct hl_elf *file);

struct hl_section {
    Elf_Scn *handle;
    const Elf64_Shdr *header;
    const char *name;
};

/* Moves SECTION, which starts zeroed, on to the next one that has content. ELF may be nullptr. */
bool hl_next_section(Elf *elf, struct hl_section *section);

/* Zeroed if there is no such section, or it has no content. */
struct hl_section hl_section_named(Elf *elf, const char *name);

/* Empty for a zeroed SECTION. */
struct hl_text hl_section_content(struct hl_section section);

#endif

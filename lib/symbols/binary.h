/* Finds the files of a module, makes sure that they are the ones that ran, and maps them. */
#ifndef HL_SYMBOLS_BINARY_H
#define HL_SYMBOLS_BINARY_H

#include "symbols/elf_file.h"

struct hl_binary {
    enum hl_module_state state;
    struct hl_elf code;
    struct hl_elf debug;    /* a separate debug file */
    struct hl_dwarf *dwarf; /* see units.h; nullptr until it is first needed */
};

/* Never nullptr: a module that cannot be found has a state that says so. */
struct hl_binary *hl_binary_open(const struct hl_module_identity *identity,
                                 const struct hl_symbol_options *options);
void hl_binary_close(struct hl_binary *binary);

/* The file that has the DWARF, if the state is HL_SYMBOLS_LINES. */
const struct hl_elf *hl_binary_dwarf_file(const struct hl_binary *binary);

/* Of its .debug_info, as it is in the file. */
uint64_t hl_binary_dwarf_size(const struct hl_binary *binary);

/* The executable segment around ADDRESS; empty if there is none. */
struct hl_text hl_binary_text(const struct hl_binary *binary, uint64_t address);

/* Looks for a debug file by BUILD_ID, and then at PATH, which may be nullptr. */
struct hl_elf hl_elf_by_build_id(const uint8_t *build_id, size_t size, const char *path,
                                 const struct hl_symbol_options *options);

#endif

/* Finds a function's entry in a module's .eh_frame, through the sorted table in .eh_frame_hdr. */
#ifndef HL_RUNTIME_UNWIND_EH_FRAME_H
#define HL_RUNTIME_UNWIND_EH_FRAME_H

#include "runtime/unwind/memory.h"

/* The table of .eh_frame_hdr. Addresses here are run-time ones. */
struct hl_fde_index {
    uintptr_t header; /* what the table's entries are relative to */
    uint32_t table_offset;
    uint32_t count; /* 0 if there is no usable table */
};

/* A frame description entry, with what it takes from its common information entry. */
struct hl_fde {
    uintptr_t start, end; /* of the function */
    struct hl_cursor common_instructions, instructions;
    uint64_t code_alignment;
    int64_t data_alignment;
    uint64_t return_column;
    uint8_t pointer_encoding;
    bool is_signal_frame;
};

/* The two places that an entry is read from. */
struct hl_fde_windows {
    struct hl_window common, own;
};

static inline void hl_fde_windows_open(struct hl_fde_windows *windows,
                                       enum hl_steadiness steadiness)
{
    hl_window_open(&windows->common, steadiness);
    hl_window_open(&windows->own, steadiness);
}

struct hl_fde_index hl_fde_index_at(uintptr_t header);

/* Finds the entry that covers PC. [CODE_START, CODE_END) is the segment around PC, and only guides
 * the search. FDE reads through WINDOWS. */
bool hl_fde_find(const struct hl_fde_index *index, uintptr_t code_start, uintptr_t code_end,
                 uintptr_t pc, struct hl_fde_windows *windows, struct hl_fde *fde);

/* Reads a pointer in one of the DW_EH_PE encodings. */
uintptr_t hl_take_pointer(struct hl_cursor *cursor, uint8_t encoding);

#endif

/* Which module holds an address now. */
#ifndef HL_RUNTIME_UNWIND_MODULES_H
#define HL_RUNTIME_UNWIND_MODULES_H

#include "runtime/unwind/eh_frame.h"

/* An executable segment of a module, at its run-time addresses. */
struct hl_mapping {
    uintptr_t start, end;
    uintptr_t bias;
    uintptr_t entry; /* 0 unless a process starts there */
    struct hl_fde_index index;
    unsigned number;
};

/* What was learnt of an address holds for as long as this stays the same. It is 0 while a module is
 * being unloaded, when nothing holds. */
uint32_t hl_modules_epoch(void);

/* Returns false for code without a file. STEADINESS is that of the module, if there is one. */
bool hl_mapping_at(uintptr_t pc, enum hl_steadiness steadiness, struct hl_mapping *mapping);

static inline hl_place hl_mapping_place(const struct hl_mapping *mapping, uintptr_t address)
{
    return hl_make_place(mapping->number, address - mapping->bias);
}

/* Finds the entry of MAPPING's unwind table that covers PC. */
static inline bool hl_mapping_fde(const struct hl_mapping *mapping, uintptr_t pc,
                                  struct hl_fde_windows *windows, struct hl_fde *fde)
{
    return hl_fde_find(&mapping->index, mapping->start, mapping->end, pc, windows, fde);
}

struct hl_function {
    uintptr_t start, end;
};

/* Finds the function around PC by its unwind table. */
bool hl_function_at(uintptr_t pc, struct hl_function *function);

#endif

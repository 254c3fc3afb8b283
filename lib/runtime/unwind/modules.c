#include "runtime/unwind/modules.h"

#include "runtime/unwind/identity.h"
#include "runtime/unwind/slot.h"

#include <string.h>

/* Past this, the oldest are forgotten and have to be looked up again. */
enum { MAX_MAPPINGS = 2048 };

struct known_mapping {
    struct hl_mapping mapping;
    uintptr_t build_id_address;
    uint32_t epoch; /* in which it was last seen */
    bool is_permanent;
};

static struct slot {
    hl_slot_key serial;
    struct known_mapping known;
} slots[MAX_MAPPINGS];

static atomic_size_t slots_taken, serials_given;

/* The number of unloadings under way, and above it the number of changes so far. */
static _Atomic uint64_t unloadings;

#define ONE_CHANGE ((uint64_t)1 << 32)

void hl_unwind_unloading(void)
{
    unloadings += ONE_CHANGE + 1;
}

void hl_unwind_unloaded(void)
{
    unloadings--;
}

uint32_t hl_modules_epoch(void)
{
    uint64_t now = unloadings;
    return now % ONE_CHANGE ? 0 : (uint32_t)(now / ONE_CHANGE) + 1;
}

static struct slot *find_slot(uintptr_t pc, struct known_mapping *known)
{
    size_t taken = slots_taken;

    for (struct slot *slot = slots; slot < slots + (taken < MAX_MAPPINGS ? taken : MAX_MAPPINGS);
         slot++) {
        uintptr_t serial = hl_slot_begin_read(&slot->serial);
        if (pc < slot->known.mapping.start || pc >= slot->known.mapping.end)
            continue;
        *known = slot->known;
        if (hl_slot_end_read(&slot->serial, serial))
            return slot;
    }
    return NULL;
}

static void fill_slot(struct slot *slot, const struct known_mapping *known)
{
    if (!hl_slot_begin_write(&slot->serial))
        return;
    slot->known = *known;
    hl_slot_end_write(&slot->serial, ++serials_given + HL_SLOT_BUSY);
}

static bool is_still_loaded(const struct known_mapping *known, uint32_t epoch,
                            enum hl_steadiness steadiness)
{
    const struct hl_module_record *record = hl_module_record(known->mapping.number);
    struct hl_window window;

    if (known->is_permanent)
        return true;
    if (!known->build_id_address)
        return epoch && known->epoch == epoch;
    hl_window_open(&window, known->epoch == epoch && epoch ? steadiness : HL_MAY_VANISH);
    const uint8_t *build_id = hl_window_at(&window, known->build_id_address, record->build_id_size);
    return build_id && memcmp(build_id, record->build_id, record->build_id_size) == 0;
}

static bool discover(uintptr_t pc, uint32_t epoch, struct known_mapping *known)
{
    struct hl_elf_image image;
    Elf64_Phdr code, table;

    if (!hl_elf_image_at(pc, epoch, &image, &code))
        return false;
    *known = (struct known_mapping){.mapping = {.start = image.bias + code.p_vaddr,
                                                .end = image.bias + code.p_vaddr + code.p_memsz,
                                                .bias = image.bias,
                                                .entry = image.entry},
                                    .epoch = epoch,
                                    .is_permanent = image.kind != HL_ELF_LIBRARY};
    if (hl_elf_image_segment(&image, PT_GNU_EH_FRAME, &table))
        known->mapping.index = hl_fde_index_at(image.bias + table.p_vaddr);
    known->mapping.number = hl_elf_image_identify(&image, &known->build_id_address);
    return known->mapping.number != HL_NO_MODULE;
}

bool hl_mapping_at(uintptr_t pc, enum hl_steadiness steadiness, struct hl_mapping *mapping)
{
    uint32_t epoch = hl_modules_epoch();
    struct known_mapping known;
    struct slot *slot = find_slot(pc, &known);

    if (!slot || !is_still_loaded(&known, epoch, steadiness)) {
        /* libc unloads its own plugins without our knowing. */
        if (slot && epoch && known.epoch == epoch)
            unloadings += ONE_CHANGE;
        if (slot)
            fill_slot(slot, &(struct known_mapping){0});
        uint64_t unloadings_before = unloadings;
        if (!discover(pc, hl_modules_epoch(), &known))
            return false;
        /* Otherwise its parts may be those of two modules that took this address in turn. */
        if (unloadings == unloadings_before)
            fill_slot(slot ? slot : &slots[slots_taken++ % MAX_MAPPINGS], &known);
    } else if (known.epoch != epoch) {
        known.epoch = epoch;
        fill_slot(slot, &known);
    }
    *mapping = known.mapping;
    return true;
}

bool hl_function_at(uintptr_t pc, struct hl_function *function)
{
    struct hl_fde_windows windows;
    struct hl_mapping mapping;
    struct hl_fde fde;

    hl_fde_windows_open(&windows, HL_MAY_VANISH);
    if (!hl_mapping_at(pc, HL_MAY_VANISH, &mapping) ||
        !hl_mapping_fde(&mapping, pc, &windows, &fde))
        return false;
    *function = (struct hl_function){fde.start, fde.end};
    return true;
}

uintptr_t hl_unwind_function_start(uintptr_t pc)
{
    struct hl_function function;
    return hl_function_at(pc, &function) ? function.start : 0;
}

#include "runtime/record/stacks.h"

#include "runtime/auxiliary.h"
#include "runtime/record/describe.h"

#include <elf.h>

/* The vDSO has no file, so its symbols travel with the profile. Its section headers come last. */
static void note_vdso(struct hl_image *image)
{
    const Elf64_Ehdr *vdso = (const Elf64_Ehdr *)hl_auxiliary.vdso;

    if (vdso)
        hl_add_note(image, HL_NOTE_VDSO, vdso,
                    vdso->e_shoff + (size_t)vdso->e_shnum * vdso->e_shentsize);
}

static bool add_module(struct hl_image *image, unsigned number, size_t size_limit)
{
    if (number == HL_NO_MODULE || hl_image_has_module(image, number))
        return true;
    const struct hl_module_record *module = hl_module_record(number);
    if (image->size >= size_limit || !hl_image_append(image, module, hl_tag_size(module->tag)))
        return false;
    hl_image_note_module(image, number);
    if (module->flags & HL_MODULE_VDSO)
        note_vdso(image);
    return true;
}

hl_ref hl_add_frame(struct hl_image *image, hl_ref caller, hl_place place, size_t size_limit)
{
    struct hl_frame_record frame = {hl_make_tag(HL_RECORD_FRAME, sizeof frame), caller, place};

    if (!add_module(image, hl_place_module(place), size_limit))
        return 0;
    return hl_image_intern(image, &frame, sizeof frame, size_limit);
}

hl_ref hl_add_stack(struct hl_image *image, const struct hl_stack *stack,
                    struct hl_last_stack *last, size_t size_limit)
{
    const hl_place *outermost = &stack->places[stack->depth - 1];
    uint32_t known = last && last->end == stack->end ? last->depth : 0, level = 0;

    while (level < known && level < stack->depth &&
           last->frames[level].place == *(outermost - level))
        level++;
    hl_ref frame = level ? last->frames[level - 1].ref : stack->end;
    for (; level < stack->depth; level++) {
        frame = hl_add_frame(image, frame, *(outermost - level), size_limit);
        if (!frame)
            break;
        if (last) {
            last->frames[level].place = *(outermost - level);
            last->frames[level].ref = frame;
        }
    }
    if (last) {
        last->depth = level;
        last->end = stack->end;
    }
    return frame;
}

/* What the kernel told the process when it started. It is read once, because getauxval sets errno
 * for an entry that a kernel lacks. */
#ifndef HL_RUNTIME_AUXILIARY_H
#define HL_RUNTIME_AUXILIARY_H

#include <stdint.h>

struct hl_auxiliary {
    uintptr_t headers, header_count, entry; /* of the executable */
    uintptr_t executable_name;
    uintptr_t loader;    /* 0 if the loader itself was run, or there is none */
    uintptr_t vdso;      /* or 0 */
    uintptr_t stack_top; /* above the main thread's frames */
    uintptr_t page_size;
    uintptr_t signal_frame_size; /* 0 if the kernel is too old to say */
    uintptr_t cpu_features;
};

extern struct hl_auxiliary hl_auxiliary;

/* hl_unwind_start calls it. Not signal-safe. */
void hl_read_auxiliary(void);

#endif

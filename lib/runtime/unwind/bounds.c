#include "runtime/unwind/bounds.h"

#include "runtime/auxiliary.h"
#include "runtime/sys.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* More than glibc's thread descriptor and its alignment take from the top of a stack. */
enum { DESCRIPTOR_ROOM = 8192 };

void hl_unwinder_adopt(struct hl_unwinder *unwinder, size_t stack_size)
{
    /* glibc puts a thread's descriptor above its stack, also if the program supplied that. */
    uintptr_t top = (uintptr_t)pthread_self(), here = (uintptr_t)__builtin_frame_address(0);

    *unwinder = (struct hl_unwinder){0};
    if (stack_size > DESCRIPTOR_ROOM && here < top && top - here < stack_size)
        *unwinder = (struct hl_unwinder){top - (stack_size - DESCRIPTOR_ROOM), top};
}

void hl_unwinder_reach(struct hl_unwinder *unwinder, uintptr_t sp)
{
    uintptr_t top = hl_auxiliary.stack_top, low = sp & -hl_auxiliary.page_size;
    struct rlimit limit;

    if (sp >= top ||
        (unwinder->stack_high && (unwinder->stack_high != top || sp >= unwinder->stack_low)))
        return;
    /* The kernel keeps a gap below the stack, and msync fails on gaps. */
    if (HL_SYS(prlimit64, 0, RLIMIT_STACK, NULL, &limit) == 0 && top - low < limit.rlim_cur &&
        HL_SYS(msync, low, top - low, MS_ASYNC) == 0)
        *unwinder = (struct hl_unwinder){low, top};
}

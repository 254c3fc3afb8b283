/* Finds the definitions that the wrappers hide. */
#include "wrap/wrap.h"

#ifndef HL_STATIC

#include <dlfcn.h>

#define HL_NAME_OF(name) #name,

static const char names[][20] = {HL_INTERPOSED(HL_NAME_OF)};
static hl_any_function *_Atomic definitions[HL_INTERPOSED_COUNT];

static void *look_up(enum hl_interposed function)
{
#ifdef __x86_64__
    /* Before glibc 2.36, RTLD_NEXT gives the oldest version, which behaves differently. */
    if (function == HL_NEXT_timer_create)
        return dlvsym(RTLD_NEXT, names[function], "GLIBC_2.3.3");
#endif
    return dlsym(RTLD_NEXT, names[function]);
}

hl_any_function *hl_next_definition(enum hl_interposed function)
{
    if (__builtin_expect(!definitions[function], 0))
        definitions[function] = (hl_any_function *)look_up(function);
    return definitions[function];
}

/* A later dlsym would be unsafe in a handler, and would wipe the program's dlerror. */
void hl_find_next_definitions(void)
{
    for (enum hl_interposed function = 0; function < HL_INTERPOSED_COUNT; function++)
        if (function != HL_NEXT_sem_clockwait || __GLIBC_PREREQ(2, 30))
            hl_next_definition(function);
}

#endif

/* One body serves three kinds of build, which this header alone tells apart:
 *
 *   HL_PRELOADED   libhotline.so defines NAME, and forwards to the next definition.
 *   HL_LINKED      likewise inside a dynamic executable, so that calls from its shared libraries,
 *                  which --wrap never sees, arrive too. __wrap_NAME is a second name.
 *   HL_STATIC      defines __wrap_NAME, and forwards to __real_NAME.
 *
 * A wrapper may run before the runtime has started, or in a copy that never will. It hands back the
 * result and errno that the program would have seen without us. */
#ifndef HL_WRAP_WRAP_H
#define HL_WRAP_WRAP_H

#include "runtime/process.h"
#include "wrap/interposed.h"

#define HL_EXPORTED __attribute__((visibility("default")))

/* Weak, as the program may have a function of that name itself. */
#define HL_EXPORT_AS(symbol, name)                                                                 \
    extern __typeof__(wrapper_of_##name) exported_##symbol __asm__(#symbol) HL_EXPORTED            \
        __attribute__((weak, alias("wrapper_of_" #name)))

#if defined(HL_STATIC)

#define HL_EXPORT(name) HL_EXPORT_AS(__wrap_##name, name)
#define REAL(name)                                                                                 \
    ({                                                                                             \
        extern __typeof__(wrapper_of_##name) __real_##name;                                        \
        __real_##name;                                                                             \
    })

#else

#if defined(HL_LINKED)
#define HL_EXPORT(name)                                                                            \
    HL_EXPORT_AS(name, name);                                                                      \
    HL_EXPORT_AS(__wrap_##name, name)
#else
#define HL_EXPORT(name) HL_EXPORT_AS(name, name)
#endif

#define HL_ENUMERATE(name) HL_NEXT_##name,
enum hl_interposed { HL_INTERPOSED(HL_ENUMERATE) HL_INTERPOSED_COUNT };

typedef void hl_any_function(void);

/* Signal-safe once the runtime has started. */
hl_any_function *hl_next_definition(enum hl_interposed function);
void hl_find_next_definitions(void);

#define REAL(name) ((__typeof__(&wrapper_of_##name))hl_next_definition(HL_NEXT_##name))

#endif

/* WRAP(int, pause, (void)) { ... REAL(pause)() ... } */
#define WRAP(type, name, parameters)                                                               \
    static HL_WRAPPER_CODE type wrapper_of_##name parameters;                                      \
    HL_EXPORT(name);                                                                               \
    static type wrapper_of_##name parameters

static inline bool hl_is_active(void)
{
    return hl_process.pid != 0;
}

/* For a wrapper that another library's constructor may call before ours has run. */
void hl_start_if_needed(void);

#endif

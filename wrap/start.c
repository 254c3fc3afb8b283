/* The start and the orderly end of a process. */
#include "hotline.h"
#include "runtime/ending.h"
#include "runtime/lifecycle.h"
#include "runtime/sampling/sampler.h"
#include "wrap/wrap.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

/* Before glibc 2.31, clock_gettime crashes until libc's own initialiser has run. */
#if defined(HL_LINKED) && !__GLIBC_PREREQ(2, 31)
#define FIRST_INITIALISERS ".init_array.00000"
#define FOLLOWS_DESTRUCTORS
#else
#define FIRST_INITIALISERS ".preinit_array"
#endif
#ifdef HL_STATIC
#define FOLLOWS_DESTRUCTORS
#endif

static void on_normal_exit(int status, void *unused)
{
    (void)unused;
    /* What exit would do next. The program's output must not wait for us, or be lost in a kill. */
    if (hl_is_profiling() && hl_is_our_process())
        fcloseall();
    hl_end(HL_ENDING_EXIT, status & 0xff, true);
}

static void on_quick_exit(void)
{
    hl_end(HL_ENDING_EXIT, 0, true);
}

static const char *own_library(void)
{
#ifdef HL_PRELOADED
    Dl_info library;

    if (dladdr((void *)own_library, &library))
        return library.dli_fname;
#endif
    return NULL;
}

static void start(int count, char **arguments, char **environment)
{
    static bool has_tried;
    int program_errno = errno;

    (void)count;
    if (has_tried)
        return;
    has_tried = true;
    /* libc's own initialiser has not run yet, and will store the same. */
    if (!environ)
        environ = environment;
#ifndef HL_STATIC
    hl_find_next_definitions();
#endif
    /* A program with more rights than its caller must not do what the caller's variables say.
     * Linked and preloaded at once, the copy that starts first serves both. */
    if (!getauxval(AT_SECURE) && fpathconf(-1, HOTLINE_QUESTION_) < 0)
        hl_start(arguments, environment, own_library());
#ifndef FOLLOWS_DESTRUCTORS
    /* The first to be registered runs last, after every destructor. */
    if (hl_is_active())
        on_exit(on_normal_exit, NULL);
#endif
    if (hl_is_active())
        at_quick_exit(on_quick_exit);
    errno = program_errno;
}

void hl_start_if_needed(void)
{
#ifdef HL_STATIC
    extern char **__libc_argv;
    start(0, __libc_argv, environ);
#else
    /* As the kernel laid them out: the count, the arguments, a NULL and the environment. */
    extern void *__libc_stack_end;
    long *count = __libc_stack_end;
    char **arguments = (char **)count + 1;
    start(0, arguments, environ ? environ : arguments + *count + 1);
#endif
}

#ifdef HL_PRELOADED

/* The library is linked with -z initfirst. */
static void (*const initialiser)(int, char **, char **)
    __attribute__((section(".init_array"), used)) = start;

/* AddressSanitizer refuses to run behind a preloaded library unless told so. */
HL_EXPORTED const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

#else

/* Runs before the constructors of the program and, if it can, of its libraries. */
static void (*const initialiser)(int, char **, char **)
    __attribute__((section(FIRST_INITIALISERS), used)) = start;

/* The reference to it makes the linker take the runtime from its archive. */
int __real_main(int count, char **arguments, char **environment);
HL_EXPORTED int __wrap_main(int count, char **arguments, char **environment);
HL_WRAPPER_CODE int __wrap_main(int count, char **arguments, char **environment)
{
    return __real_main(count, arguments, environment);
}

#endif

#ifdef FOLLOWS_DESTRUCTORS
/* Here libc registers the destructors before we start; a handler added while they run comes after.
 */
static void __attribute__((destructor)) follow_destructors(void)
{
    on_exit(on_normal_exit, NULL);
}
#endif

WRAP(void, _exit, (int status))
{
    hl_end(HL_ENDING_EXIT, status & 0xff, true);
    REAL(_exit)(status);
}

WRAP(void, _Exit, (int status))
{
    hl_end(HL_ENDING_EXIT, status & 0xff, true);
    REAL(_Exit)(status);
}

/* Its parent leaves through a call inside libc, which no wrapper sees. */
WRAP(int, daemon, (int keeps_folder, int keeps_files))
{
    hl_end(HL_ENDING_EXIT, 0, false);
    int result = REAL(daemon)(keeps_folder, keeps_files);
    hl_resume_after_end();
    return result;
}

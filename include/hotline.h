/* hotline's API: profile a part of a run, and give the parts names.
 *
 * There is nothing to link. Without hotline every call does nothing; with the library preloaded or
 * linked in, the calls find it. All of them are thread-safe and keep errno. C89 and C++. */
#ifndef HOTLINE_H
#define HOTLINE_H

#include <errno.h>
#include <unistd.h>

/* Stops and restarts sampling, for all threads of the process. They do not nest. */
static __inline__ void hotline_pause(void);
static __inline__ void hotline_resume(void);

/* Enters and leaves a named region. Regions nest, per thread. NAME is copied.
 * An end without a begin is ignored, and a region that is still open ends with its thread. */
static __inline__ void hotline_region_begin(const char *name);
static __inline__ void hotline_region_end(void);

/* Prints where every thread is and refreshes pc_hits_N.txt, as SIGUSR2 does. */
static __inline__ void hotline_dump(void);

/* What follows is how the calls find the library, which answers one otherwise meaningless question
 * to libc. That works in every link mode and language, and needs no libdl. The table only grows. */
#define HOTLINE_QUESTION_ 0x686f746c

struct hotline_calls_ {
    void (*pause)(void);
    void (*resume)(void);
    void (*region_begin)(const char *name);
    void (*region_end)(void);
    void (*dump)(void);
    void (*name_thread)(const char *name);
};

/* The table's address, or -1 without the library. */
static __inline__ long hotline_find_(void)
{
    static long known;
    long answer = __atomic_load_n(&known, __ATOMIC_RELAXED);

    if (__builtin_expect(answer == 0, 0)) {
        int saved_errno = errno;
        answer = fpathconf(-1, HOTLINE_QUESTION_);
        errno = saved_errno;
        __atomic_store_n(&known, answer, __ATOMIC_RELAXED);
    }
    return answer;
}

#ifdef __cplusplus
#define HOTLINE_TABLE_(address) reinterpret_cast<const hotline_calls_ *>(address)
#else
#define HOTLINE_TABLE_(address) ((const struct hotline_calls_ *)(address))
#endif

#define HOTLINE_CALL_(call)                                                                        \
    do {                                                                                           \
        long table_ = hotline_find_();                                                             \
        if (table_ > 0)                                                                            \
            HOTLINE_TABLE_(table_)->call;                                                          \
    } while (0)

static __inline__ void hotline_pause(void)
{
    HOTLINE_CALL_(pause());
}

static __inline__ void hotline_resume(void)
{
    HOTLINE_CALL_(resume());
}

static __inline__ void hotline_region_begin(const char *name)
{
    HOTLINE_CALL_(region_begin(name));
}

static __inline__ void hotline_region_end(void)
{
    HOTLINE_CALL_(region_end());
}

static __inline__ void hotline_dump(void)
{
    HOTLINE_CALL_(dump());
}

#endif

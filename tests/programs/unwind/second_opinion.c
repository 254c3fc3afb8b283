/* A library to preload, built with the unwinder's sources. It interrupts the main thread thousands
 * of times a second and compares each stack with libgcc's. At exit it prints the tally. */
#include "runtime/unwind/unwind.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

enum { INTERVAL_NS = 100000, SHOWN = 3 };

struct opinion {
    uintptr_t addresses[HL_MAX_DEPTH];
    unsigned depth;
    bool past_handler, reached_root;
};

static struct hl_unwinder unwinder;
static struct hl_stack ours;
static struct opinion theirs;
static timer_t timer;
static bool asks_libgcc; /* it checks nothing, and crashes on wrong tables */
static long samples, whole, compared, different;
static atomic_int loader_visits;

/* Some builds of libgcc find tables here, under a lock that the interrupted code may hold. */
int dl_iterate_phdr(int (*visit)(struct dl_phdr_info *, size_t, void *), void *argument)
{
    static __typeof__(&dl_iterate_phdr) next;

    if (!next)
        next = dlsym(RTLD_NEXT, "dl_iterate_phdr");
    loader_visits++;
    int result = next(visit, argument);
    loader_visits--;
    return result;
}

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *unused)
{
    int is_interrupted;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted);

    (void)unused;
    theirs.past_handler |= is_interrupted;
    theirs.reached_root = address == 0;
    if (theirs.past_handler && address)
        theirs.addresses[theirs.depth++] = address - !is_interrupted;
    return theirs.depth < HL_MAX_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* A module is loaded at the start of a page, and libgcc counts a signal's return as a call. */
static bool is_same_place(hl_place place, uintptr_t address)
{
    return (hl_place_address(place) - address) % 4096 <= 1;
}

/* Where libgcc stops short, for want of a table, its part must still agree. */
static bool opinions_agree(void)
{
    if (theirs.reached_root ? ours.depth != theirs.depth || ours.end != HL_STACK_WHOLE
                            : ours.depth < theirs.depth)
        return false;
    for (unsigned i = 0; i < theirs.depth; i++)
        if (!is_same_place(ours.places[i], theirs.addresses[i]))
            return false;
    return true;
}

static void show_stack(const char *title)
{
    dprintf(STDERR_FILENO, "%s: end %d, %u frames against %u\n", title, ours.end, ours.depth,
            theirs.depth);
    for (unsigned i = 0; i < ours.depth; i++) {
        const struct hl_module_record *module = hl_module_record(hl_place_module(ours.places[i]));
        dprintf(STDERR_FILENO, "  %s %#lx (%#lx)\n", module ? module->path : "?",
                hl_place_address(ours.places[i]), i < theirs.depth ? theirs.addresses[i] : 0);
    }
}

static void arm_timer(void)
{
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = INTERVAL_NS}, NULL);
}

static void on_timer(int signal_number, siginfo_t *info, void *context)
{
    int host_errno = errno;

    (void)signal_number;
    (void)info;
    hl_unwind(&unwinder, context, &ours);
    theirs.depth = theirs.past_handler = theirs.reached_root = 0;
    samples++;
    if (ours.end == HL_STACK_WHOLE) {
        if (asks_libgcc && !loader_visits)
            _Unwind_Backtrace(note_frame, NULL);
        whole++;
        compared += theirs.reached_root;
        if (!opinions_agree() && different++ < SHOWN)
            show_stack("different");
    } else if (samples - whole <= SHOWN) {
        show_stack("cut");
    }
    arm_timer();
    errno = host_errno;
}

static __attribute__((constructor)) void start(void)
{
    struct sigaction action = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};

    asks_libgcc = !getenv("WITHOUT_LIBGCC");
    unsetenv("LD_PRELOAD");
    hl_unwind_start();
    _Unwind_Backtrace(note_frame, NULL);
    event._sigev_un._tid = syscall(SYS_gettid);
    sigaction(SIGPROF, &action, NULL);
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    arm_timer();
}

static __attribute__((destructor)) void finish(void)
{
    timer_delete(timer);
    dprintf(STDERR_FILENO, "samples %ld whole %ld compared %ld different %ld\n", samples, whole,
            compared, different);
}

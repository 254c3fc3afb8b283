#include "runtime/sampling/watcher.h"

#include "runtime/blocked.h"
#include "runtime/message.h"
#include "runtime/process.h"
#include "runtime/record/thread_records.h"
#include "runtime/sampling/pause.h"
#include "runtime/sampling/sources.h"
#include "runtime/sys.h"

#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* With many threads, it rests this many times as long as it works. */
enum { STACK_SIZE = 128 * 1024, REST_RATIO = 4 };

enum phase { STARTING, WATCHING, STOPPED };

/* Each watcher has its own, as a stopped one may not have noticed yet. */
struct watcher {
    _Atomic enum phase phase;
    long pid;
    bool was_denied;
    _Alignas(16) char starter_stack[4096], stack[STACK_SIZE];
};

static struct watcher *current;

static void charge(struct hl_thread *thread, const struct hl_stack *stack,
                   const struct hl_sample *sample)
{
    hl_ref record = hl_thread_record_of(thread);
    struct hl_timeline *timeline = &thread->blocked_timeline;

    if (timeline->thread != record)
        *timeline = (struct hl_timeline){record, HL_RECORD_BLOCKED, 1000,
                                         .is_complete = thread->timeline.is_complete &&
                                                        !thread->timeline.part_count};
    hl_profile_add(timeline, stack, NULL, thread->regions.innermost, sample);
}

static void look_at_all(struct watcher *watcher, const struct hl_sample *sample)
{
    struct hl_blocked_call call;
    struct hl_stack stack;

    for (struct hl_thread *thread = NULL; (thread = hl_next_thread(thread));) {
        int tid = thread->tid;
        enum hl_thread_look look = hl_look_at_thread(tid, &call, &stack, NULL);
        /* The slot may have gone to another thread meanwhile. */
        if (thread->tid != tid || thread->state != HL_SLOT_RUNNING || watcher->phase != WATCHING)
            continue;
        if (look == HL_LOOK_BLOCKED && thread->is_sampled)
            charge(thread, &stack, sample);
        watcher->was_denied |= look == HL_LOOK_DENIED;
    }
}

/* A killed program's memory is freed only when we go, so a zombie does not count. */
static bool is_alive(long exit_notice)
{
    if (exit_notice < 0)
        return HL_SYS(kill, hl_process.pid, 0) == 0;
    return HL_SYS(ppoll, (&(struct pollfd){(int)exit_notice, POLLIN, 0}), 1,
                  &(struct timespec){0}) == 0;
}

/* The program's thread-local data, errno too, is not ours to touch here. */
static int watch(void *argument)
{
    struct watcher *watcher = argument;
    uint64_t last = hl_now(), rest_ns = hl_tick_ns(), random = last;

    HL_SYS(setsid, 0);
    HL_SYS(prctl, PR_SET_NAME, "hotline-wall");
    HL_SYS(chdir, "/");
    for (long exit_notice = HL_SYS(pidfd_open, hl_process.pid, 0);
         watcher->phase != STOPPED && is_alive(exit_notice);) {
        /* At random, so as not to fall in step with the program's own timers. */
        random = hl_hash_id(random, &last, sizeof last);
        hl_sleep_ns(rest_ns / 2 + random % rest_ns);
        uint64_t now = hl_now();
        if (!hl_is_paused(now))
            look_at_all(watcher, &(struct hl_sample){now - last, now, HL_UNKNOWN_CORE});
        rest_ns = (hl_now() - now) * REST_RATIO > hl_tick_ns() ? (hl_now() - now) * REST_RATIO
                                                               : hl_tick_ns();
        last = now;
    }
    return 0;
}

/* It ends at once, so that the watcher is nobody's child here. */
static int start_detached(void *argument)
{
    struct watcher *watcher = argument;

    hl_close_from(0);
    watcher->pid = hl_arch_clone(CLONE_VM, watch, watcher, watcher->stack + STACK_SIZE);
    return 0;
}

void hl_watcher_start(void)
{
    current = NULL;
    if (!hl_process.settings.wall)
        return;
    if (hl_process.adopts_orphans) {
        hl_warn("pid %d: blocked time is not sampled, as the program would adopt the watcher",
                hl_process.pid);
        return;
    }
    struct watcher *watcher = hl_map_memory(sizeof *watcher);
    if (!watcher)
        return;
    hl_signals mask = hl_mask_signals(SIG_SETMASK, HL_ALL_SIGNALS);
    long starter = hl_arch_clone(CLONE_VM | CLONE_VFORK, start_detached, watcher,
                                 watcher->starter_stack + sizeof watcher->starter_stack);
    if (starter > 0)
        HL_SYS(wait4, starter, NULL, __WCLONE, NULL);
    hl_mask_signals(SIG_SETMASK, mask);
    if (watcher->pid <= 0) {
        hl_warn("blocked time is not sampled: %s",
                hl_cause_of(starter < 0 ? starter : watcher->pid));
        return;
    }
    HL_SYS(prctl, PR_SET_PTRACER, watcher->pid);
    hl_profile_set_flag(HL_PROCESS_WALL);
    watcher->phase = WATCHING;
    current = watcher;
}

void hl_watcher_stop(void)
{
    if (!current)
        return;
    current->phase = STOPPED;
    if (current->was_denied)
        hl_warn("pid %d: blocked time is missing, as the kernel did not let the watcher look (see "
                "ptrace_scope)",
                hl_process.pid);
}

#include "runtime/sampling/sources.h"

#include "runtime/auxiliary.h"
#include "runtime/message.h"
#include "runtime/process.h"
#include "runtime/record/describe.h"
#include "runtime/sys.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* The timer expires far more often than the tick can tell, so each tick that finds the thread
 * running gives a sample, and the overrun gives the CPU time since the last one without a system
 * call. */
enum { EXPIRIES_PER_TICK = 16, LONG_GAP_TICKS = 16 };

static struct {
    bool is_chosen;
    uint64_t timer_period_ns; /* 0 for no timer */
    uint64_t period;
    bool uses_perf;
    struct hl_event event;
} source;

uint64_t hl_tick_ns(void)
{
    static uint64_t tick_ns;
    struct timespec resolution = {0};

    if (!tick_ns && HL_SYS(clock_getres, CLOCK_MONOTONIC_COARSE, &resolution) == 0)
        tick_ns = hl_timespec_ns(resolution);
    return tick_ns > HL_NS_PER_MS ? tick_ns : HL_NS_PER_MS;
}

/* A mapped page keeps the event alive, so that the program's descriptors stay its own.
 * Returns the page or -errno. */
static long open_event(int tid)
{
    struct perf_event_attr attributes;

    hl_event_attributes(&source.event, source.period, &attributes);
    long fd = HL_SYS(perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return fd;
    long page = HL_SYS(mmap, 0, hl_auxiliary.page_size, PROT_READ, MAP_SHARED, fd, 0);
    if (tid) {
        HL_SYS(fcntl, fd, F_SETOWN_EX, (&(struct f_owner_ex){F_OWNER_TID, tid}));
        HL_SYS(fcntl, fd, F_SETSIG, SIGPROF);
        HL_SYS(fcntl, fd, F_SETFL, O_ASYNC);
    }
    HL_SYS(close, fd);
    return page;
}

static void close_event(void *page)
{
    hl_unmap_memory(page, hl_auxiliary.page_size);
}

static void use_tick(uint64_t wanted_ns)
{
    bool is_slower = wanted_ns > hl_tick_ns();

    source.period = is_slower ? wanted_ns : hl_tick_ns();
    source.timer_period_ns = is_slower ? wanted_ns : hl_tick_ns() / EXPIRIES_PER_TICK;
}

static void try_perf(uint64_t wanted_ns)
{
    const struct hl_settings *settings = &hl_process.settings;

    source.event = settings->event.name.length ? settings->event : hl_task_clock();
    bool is_time = hl_event_is_time(&source.event);
    source.period = is_time && wanted_ns ? wanted_ns
                    : settings->period   ? settings->period
                                         : source.event.default_period;
    if (is_time && source.period < HL_NS_PER_S / HL_MAX_HZ)
        source.period = HL_NS_PER_S / HL_MAX_HZ;
    long page = open_event(0);
    source.uses_perf = page >= 0;
    if (source.uses_perf) {
        close_event((void *)page);
        /* perf may not look into the kernel, so the tick still charges system calls. */
        source.timer_period_ns = is_time ? hl_tick_ns() / EXPIRIES_PER_TICK : 0;
        return;
    }
    use_tick(0);
    if (hl_process.job.rank == 0)
        hl_warn("sampling CPU time at the kernel's tick (%lu Hz), as %.*s cannot be used: %s",
                HL_NS_PER_S / hl_tick_ns(), (int)source.event.name.length, source.event.name.start,
                hl_event_refusal((int)-page));
}

void hl_sources_choose(void)
{
    uint64_t hz = hl_process.settings.hz, wanted_ns = hz ? HL_NS_PER_S / hz : 0;

    if (!source.is_chosen &&
        (hl_process.settings.event.name.length || (hz && wanted_ns < hl_tick_ns())))
        try_perf(wanted_ns);
    else if (!source.is_chosen)
        use_tick(wanted_ns);
    source.is_chosen = true;
    hl_profile.process->period = source.period;
    if (source.uses_perf)
        hl_profile_set_flag(HL_PROCESS_PERF);
    if (!source.timer_period_ns) {
        hl_profile_set_flag(HL_PROCESS_EVENTS);
        hl_add_note(&hl_profile.image, HL_NOTE_EVENT, source.event.name.start,
                    source.event.name.length);
    }
}

static long start_timer(struct hl_thread *self)
{
    struct sigevent event = {.sigev_value.sival_ptr = &source,
                             .sigev_signo = SIGPROF,
                             .sigev_notify = SIGEV_THREAD_ID,
                             ._sigev_un._tid = self->tid};
    /* Due at once, or a thread shorter than a tick would never be sampled. */
    struct itimerspec when = {hl_timespec_of(source.timer_period_ns), {.tv_nsec = 1}};
    long result = HL_SYS(timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &self->timer);

    self->has_timer = result == 0;
    return result ? result : HL_SYS(timer_settime, self->timer, 0, &when, NULL);
}

void hl_sources_start(struct hl_thread *self)
{
    static atomic_bool has_warned;
    long page = source.uses_perf ? open_event(self->tid) : 0;

    self->has_ticked = self->has_timer = false;
    self->system_ns = 0;
    self->perf_page = page > 0 ? (void *)page : NULL;
    long result = source.timer_period_ns ? start_timer(self) : page;
    if (result < 0 && !atomic_exchange(&has_warned, true))
        hl_warn("thread %u and perhaps later ones are not sampled: %s", self->number,
                hl_cause_of(result));
}

void hl_sources_stop(struct hl_thread *self)
{
    if (self->has_timer)
        HL_SYS(timer_delete, self->timer);
    if (self->perf_page)
        close_event(self->perf_page);
    self->has_timer = false;
    self->perf_page = NULL;
}

bool hl_is_sample(const siginfo_t *info)
{
    if (info->si_code == SI_TIMER)
        return info->si_ptr == &source;
    return info->si_code == POLL_IN && source.uses_perf;
}

/* A long gap is one long system call, or time with SIGPROF really blocked. The second was spent
 * nobody knows where, and must not be charged to the place where the signal got through. */
static uint64_t known_part_of(struct hl_thread *self, uint64_t gap_ns)
{
    uint64_t before = self->system_ns;

    hl_sources_note_system_time(self);
    uint64_t known = self->system_ns - before + hl_tick_ns();
    return known < gap_ns ? known : gap_ns;
}

void hl_sources_note_system_time(struct hl_thread *self)
{
    struct rusage usage = {0};

    HL_SYS(getrusage, RUSAGE_THREAD, &usage);
    self->system_ns =
        (uint64_t)usage.ru_stime.tv_sec * HL_NS_PER_S + (uint64_t)usage.ru_stime.tv_usec * 1000;
}

struct hl_tick hl_read_tick(struct hl_thread *self, const siginfo_t *info,
                            const ucontext_t *context)
{
    if (info->si_code != SI_TIMER)
        return (struct hl_tick){.weight = source.period};
    uint64_t cpu_ns = ((uint64_t)info->si_overrun + self->has_ticked) * source.timer_period_ns;
    struct hl_tick tick = {cpu_ns, cpu_ns};
    /* A thread that runs for a tenth of a tick is hit one time in ten. */
    if (!self->has_ticked && tick.weight < hl_tick_ns())
        tick.weight = hl_tick_ns();
    self->has_ticked = true;
    if (cpu_ns > source.period + LONG_GAP_TICKS * hl_tick_ns())
        tick.weight = known_part_of(self, cpu_ns);
    if (self->perf_page && !hl_arch_context_in_syscall(context))
        tick.weight = 0;
    return tick;
}

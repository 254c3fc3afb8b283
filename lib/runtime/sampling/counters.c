#include "runtime/sampling/counters.h"

#include "runtime/process.h"
#include "runtime/record/profile.h"
#include "runtime/sys.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>

/* Out of the way of the numbers that a program expects from open, and within the usual limit. */
enum { FIRST_DESCRIPTOR = 1000 };

/* Linux 5.13's inherit_thread, in the flags that follow read_format; older headers lack its name.
 */
#define THREADS_ONLY (UINT64_C(1) << 35)

static struct counter {
    long fd; /* 0 if it is not open */
    uint64_t id;
} counters[HL_COUNTER_COUNT];

/* The program may have closed the descriptor, and reused its number. */
static bool is_ours(const struct counter *counter)
{
    uint64_t id = 0;

    return counter->fd && HL_SYS(ioctl, counter->fd, PERF_EVENT_IOC_ID, &id) == 0 &&
           id == counter->id;
}

static void open_counter(struct counter *counter, const struct hl_event *event, long leader)
{
    struct perf_event_attr attributes;
    uint64_t *flags =
        (uint64_t *)((char *)&attributes + offsetof(struct perf_event_attr, wakeup_events)) - 1;

    hl_event_attributes(event, 0, &attributes);
    attributes.inherit = 1;
    attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    *flags |= THREADS_ONLY;
    long fd = HL_SYS(perf_event_open, &attributes, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
    if (fd == -EINVAL) {
        *flags &= ~THREADS_ONLY;
        fd = HL_SYS(perf_event_open, &attributes, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
    }
    if (fd < 0)
        return;
    long moved = HL_SYS(fcntl, fd, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR);
    HL_SYS(ioctl, fd, PERF_EVENT_IOC_ID, &counter->id);
    HL_SYS(close, fd);
    counter->fd = moved > 0 ? moved : 0;
}

void hl_counters_start(void)
{
    struct hl_event events[HL_COUNTER_COUNT];

    memcpy(events, hl_process.settings.counters, sizeof events);
    if (!events[HL_CYCLES].name.length && hl_profile.process->flags & HL_PROCESS_PERF) {
        hl_parse_event(hl_word_of("cycles"), &events[HL_CYCLES]);
        hl_parse_event(hl_word_of("instructions"), &events[HL_INSTRUCTIONS]);
    }
    for (int i = 0; i < HL_COUNTER_COUNT; i++) {
        if (is_ours(&counters[i]))
            HL_SYS(close, counters[i].fd); /* the parent's, after a fork */
        counters[i].fd = 0;
        /* Intel counts retiring slots only in a group that the slots lead. */
        bool is_led = i == HL_RETIRING_SLOTS && counters[HL_SLOTS].fd;
        if (events[i].name.length)
            open_counter(&counters[i], &events[i], is_led ? counters[HL_SLOTS].fd : -1);
    }
}

/* Scaled up, if the counter had to share the hardware. */
static uint64_t count_of(const struct counter *counter)
{
    struct {
        uint64_t count, enabled_ns, running_ns;
    } value = {0};

    if (!is_ours(counter) || HL_SYS(read, counter->fd, &value, sizeof value) != sizeof value ||
        !value.running_ns)
        return 0;
    return (uint64_t)((__uint128_t)value.count * value.enabled_ns / value.running_ns);
}

void hl_counters_read(void)
{
    hl_profile.process->cycles = count_of(&counters[HL_CYCLES]);
    hl_profile.process->instructions = count_of(&counters[HL_INSTRUCTIONS]);
    hl_profile.process->slots = count_of(&counters[HL_SLOTS]);
    hl_profile.process->retiring_slots = count_of(&counters[HL_RETIRING_SLOTS]);
}

#include "settings/event.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>

/* Primes, so that samples do not fall in step with a loop. */
enum { RARE = 17, COMMON = 10007, FREQUENT = 100003, EVERY_CYCLE = 3000017 };

static const struct {
    const char *name;
    uint32_t type, config, period;
} generic_events[] = {
    {"task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, 1000000},
    {"cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, 1000000},
    {"page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, RARE},
    {"faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, RARE},
    {"minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN, RARE},
    {"major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ, 1},
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, EVERY_CYCLE},
    {"cpu-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, EVERY_CYCLE},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, EVERY_CYCLE},
    {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, EVERY_CYCLE},
    {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES, COMMON},
    {"cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES, FREQUENT},
    {"cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, COMMON},
};

static bool take_field(const char **text, char separator, uint64_t *value)
{
    if (**text != separator)
        return false;
    ++*text;
    return hl_take_number(text, value);
}

static const char *parse_raw_event(struct hl_word word, struct hl_event *event)
{
    const char *next = memrchr(word.start, '=', word.length), *end = word.start + word.length;
    uint64_t type;

    if (!next || next == word.start)
        return "it is not a generic event such as cycles or page-faults; "
               "`hotline run --event` knows more names";
    event->name.length = (size_t)(next - word.start);
    if (!take_field(&next, '=', &type) || !take_field(&next, ':', &event->config) ||
        (next < end && !take_field(&next, ':', &event->config1)) || next != end ||
        type > UINT32_MAX)
        return "a raw event is written NAME=TYPE:CONFIG";
    event->type = (uint32_t)type;
    event->default_period = type == PERF_TYPE_SOFTWARE ? RARE : FREQUENT;
    return NULL;
}

const char *hl_parse_event(struct hl_word word, struct hl_event *event)
{
    *event = (struct hl_event){.name = word};
    for (size_t i = 0; i < sizeof generic_events / sizeof *generic_events; i++) {
        if (hl_word_is(word, generic_events[i].name)) {
            event->type = generic_events[i].type;
            event->config = generic_events[i].config;
            event->default_period = generic_events[i].period;
            return NULL;
        }
    }
    return parse_raw_event(word, event);
}

struct hl_event hl_task_clock(void)
{
    struct hl_event event;

    hl_parse_event(hl_word_of("task-clock"), &event);
    return event;
}

bool hl_event_is_time(const struct hl_event *event)
{
    return event->type == PERF_TYPE_SOFTWARE &&
           (event->config == PERF_COUNT_SW_TASK_CLOCK || event->config == PERF_COUNT_SW_CPU_CLOCK);
}

void hl_event_attributes(const struct hl_event *event, uint64_t period,
                         struct perf_event_attr *attributes)
{
    *attributes = (struct perf_event_attr){.size = sizeof *attributes,
                                           .type = event->type,
                                           .config = event->config,
                                           .config1 = event->config1,
                                           .sample_period = period,
                                           .exclude_kernel = 1,
                                           .exclude_hv = 1};
}

const char *hl_event_refusal(int error)
{
    switch (error) {
    case EACCES:
    case EPERM:
        return "perf events are denied here (by kernel.perf_event_paranoid or a container)";
    case ENOSYS:
        return "this kernel has no perf events";
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        return "this machine has no counter for it";
    case EMFILE:
    case ENFILE:
        return "no file descriptor is free";
    default:
        return "the kernel refuses it";
    }
}

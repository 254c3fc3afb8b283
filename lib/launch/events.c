#include "launch/events.h"

#include "base/clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdlib.h>
#include <string.h>

/* Its tables take longer to load than most commands take to run. */
static typeof(&pfm_get_os_event_encoding) load_libpfm(void)
{
    void *library = dlopen("libpfm.so.4", RTLD_LAZY);
    typeof(&pfm_initialize) initialize = library ? dlsym(library, "pfm_initialize") : nullptr;

    if (!initialize || initialize() != PFM_SUCCESS)
        return nullptr;
    return dlsym(library, "pfm_get_os_event_encoding");
}

/* Returns NAME=TYPE:CONFIG:CONFIG1, to be freed; or nullptr. */
static char *raw_event(const char *name, struct hl_error *error)
{
    typeof(&pfm_get_os_event_encoding) encode = load_libpfm();
    struct perf_event_attr attributes = {.size = sizeof attributes};
    pfm_perf_encode_arg_t request = {.attr = &attributes, .size = sizeof request};

    if (!encode) {
        hl_fail(error, "the event '%s' is not a generic one, and libpfm4 is not installed", name);
        return nullptr;
    }
    if (strchr(name, ',') || encode(name, PFM_PLM3, PFM_OS_PERF_EVENT, &request) != PFM_SUCCESS) {
        hl_fail(error,
                "'%s' is not an event of this machine; give one, such as cycles, "
                "cache-misses or page-faults",
                name);
        return nullptr;
    }
    return xasprintf("%s=%u:0x%" PRIx64 ":0x%" PRIx64, name, attributes.type,
                     (uint64_t)attributes.config, (uint64_t)attributes.config1);
}

bool hl_translate_event(struct hl_error *error)
{
    const char *value = getenv("HOTLINE_EVENT");
    struct hl_event event;

    if (!value || !*value || !hl_parse_event(hl_word_of(value), &event))
        return true;
    char *name = xstrndup(hl_word_of(value).start, hl_word_of(value).length);
    char *raw = raw_event(name, error);
    bool known = raw && setenv("HOTLINE_EVENT", raw, 1) == 0;
    free(raw);
    free(name);
    return known;
}

/* Returns nullptr if EVENT can be opened, else the cause as a phrase. PERIOD 0 only counts. */
static const char *try_event(const struct hl_event *event, uint64_t period)
{
    struct perf_event_attr attributes;

    hl_event_attributes(event, period, &attributes);
    attributes.disabled = 1;
    int descriptor = perf_event_open(&attributes, 0, -1, -1, 0);
    if (descriptor < 0)
        return hl_event_refusal(errno);
    close(descriptor);
    return nullptr;
}

static bool happens_in_kernel(const struct hl_event *event)
{
    return event->type == PERF_TYPE_SOFTWARE && (event->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                                 event->config == PERF_COUNT_SW_CPU_MIGRATIONS);
}

bool hl_check_event(const struct hl_settings *settings, struct hl_error *error)
{
    const struct hl_event *event = &settings->event;

    if (!event->name.length)
        return true;
    const char *cause = happens_in_kernel(event)
                            ? "it happens in the kernel, and only the program's own code is sampled"
                            : try_event(event, event->default_period);
    return !cause || hl_fail(error, "cannot sample on %.*s: %s", (int)event->name.length,
                             event->name.start, cause);
}

static uint64_t tick_hz(void)
{
    struct timespec tick;

    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    return (HL_NS_PER_S + hl_timespec_ns(tick) / 2) / hl_timespec_ns(tick);
}

bool hl_check_rate(const struct hl_settings *settings, struct hl_error *warning)
{
    struct hl_event clock = hl_task_clock();

    if (settings->event.name.length || settings->hz <= tick_hz())
        return true;
    const char *cause = try_event(&clock, clock.default_period);
    if (!cause)
        return true;
    unsetenv("HOTLINE_HZ");
    return hl_fail(warning,
                   "sampling at the kernel's tick, %" PRIu64 " Hz, and not at %" PRIu64 " Hz: %s",
                   tick_hz(), settings->hz, cause);
}

void hl_choose_counters(const struct hl_settings *settings)
{
    struct hl_event cycles;
    struct hl_error ignored;

    hl_parse_event(hl_word_of("cycles"), &cycles);
    if (settings->counters[HL_CYCLES].name.length ||
        (!settings->event.name.length && settings->hz <= tick_hz()) || try_event(&cycles, 0))
        return;
    /* Intel's cores have these since Ice Lake. */
    char *slots = raw_event("TOPDOWN:SLOTS_P", &ignored);
    char *retiring = raw_event("UOPS_RETIRED:SLOTS", &ignored);
    if (slots && retiring) {
        char *counters = concat("cycles,instructions,", slots, ",", retiring, nullptr);
        setenv("HOTLINE_COUNTERS", counters, 1);
        free(counters);
    }
    free(retiring);
    free(slots);
}

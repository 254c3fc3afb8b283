/* Events for perf_event_open. */
#ifndef HL_SETTINGS_EVENT_H
#define HL_SETTINGS_EVENT_H

#include "settings/parse.h"

struct perf_event_attr;

struct hl_event {
    struct hl_word name; /* of length 0 for "none" */
    uint32_t type;
    uint64_t config, config1;
    uint64_t default_period;
};

/* Reads one of the kernel's generic names (cycles, cache-misses, page-faults, ...) or the raw form
 * NAME=TYPE:CONFIG[:CONFIG1], into which `hotline run` translates all other names.
 * EVENT points into WORD. */
const char *hl_parse_event(struct hl_word word, struct hl_event *event);

/* The event that counts a thread's nanoseconds on the CPU. */
struct hl_event hl_task_clock(void);

bool hl_event_is_time(const struct hl_event *event);

/* Describes EVENT in the user's code alone, which needs the least privilege. PERIOD 0 only counts.
 */
void hl_event_attributes(const struct hl_event *event, uint64_t period,
                         struct perf_event_attr *attributes);

/* Why perf_event_open failed with ERROR, as a phrase. */
const char *hl_event_refusal(int error);

#endif

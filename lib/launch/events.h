/* Prepares the settings that rest on perf_event_open, in this process's environment. */
#ifndef HL_LAUNCH_EVENTS_H
#define HL_LAUNCH_EVENTS_H

#include "base/error.h"
#include "settings/settings.h"

/* Rewrites HOTLINE_EVENT in the raw form, if it is a name that only libpfm knows. */
bool hl_translate_event(struct hl_error *error);

/* Fails if the event of SETTINGS cannot be sampled here. */
bool hl_check_event(const struct hl_settings *settings, struct hl_error *error);

/* Drops a rate that is above the kernel's tick and cannot be had here. It then returns false, and
 * WARNING says why. */
bool hl_check_rate(const struct hl_settings *settings, struct hl_error *warning);

/* Where perf events are in use anyway, also has the CPU's pipeline slots counted, if it can. */
void hl_choose_counters(const struct hl_settings *settings);

#endif

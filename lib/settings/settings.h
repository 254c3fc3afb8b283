/* Every environment variable, in one table: the runtime reads it, and `hotline run` makes its
 * options from it and checks them with it. */
#ifndef HL_SETTINGS_SETTINGS_H
#define HL_SETTINGS_SETTINGS_H

#include "settings/event.h"

enum hl_storage { HL_STORAGE_AUTO, HL_STORAGE_MAPPED, HL_STORAGE_MEMORY };

/* The order of HOTLINE_COUNTERS. */
enum hl_counter { HL_CYCLES, HL_INSTRUCTIONS, HL_SLOTS, HL_RETIRING_SLOTS, HL_COUNTER_COUNT };

enum { HL_MAX_HZ = 100000 };

/* Strings point into the values that were read. */
struct hl_settings {
    bool sampling, verbose, wall, start_paused;
    bool supervised; /* a `hotline run` will resolve the profile */
    const char *ranks, *pattern;
    const char *skip, *command; /* may be NULL */
    uint64_t hz, period;        /* 0 for the default */
    uint64_t delay_ns, duration_ns;
    uint64_t run_id; /* 0 if not given */
    struct hl_event event, counters[HL_COUNTER_COUNT];
    enum hl_storage storage;
    int pcs_signal, stacks_signal; /* 0 for none */
};

struct hl_setting {
    const char *variable;
    const char *option; /* of `hotline run`, without dashes; NULL if it sets the variable itself */
    const char *argument; /* its name in the help; NULL for a switch, whose option means "1" */
    const char *help;
    /* Returns NULL, or the cause as a phrase, and then SETTINGS is as it was. */
    const char *(*parse)(const char *value, struct hl_settings *settings);
};

/* Ends in a NULL variable. */
extern const struct hl_setting hl_setting_table[];

/* Fills in SETTINGS from ENVIRONMENT, which may be NULL. A bad value goes to COMPLAIN and leaves
 * the default. An empty value, except of a switch, counts as not set. */
void hl_read_settings(char *const *environment, struct hl_settings *settings,
                      void (*complain)(const char *variable, const char *value, const char *cause));

#endif

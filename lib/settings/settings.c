#include "settings/settings.h"

#include "base/buffer.h"
#include "settings/pattern.h"
#include "settings/signal_names.h"

#include <signal.h>
#include <string.h>

#define SWITCH_PARSER(field)                                                                       \
    static const char *parse_##field(const char *value, struct hl_settings *settings)              \
    {                                                                                              \
        settings->field = hl_is_true(value);                                                       \
        return NULL;                                                                               \
    }

/* CHECK, an expression of `value`, gives the cause or NULL. */
#define TEXT_PARSER(field, check)                                                                  \
    static const char *parse_##field(const char *value, struct hl_settings *settings)              \
    {                                                                                              \
        const char *cause = check;                                                                 \
        if (!cause)                                                                                \
            settings->field = value;                                                               \
        return cause;                                                                              \
    }

#define NUMBER_PARSER(field, read)                                                                 \
    static const char *parse_##field(const char *value, struct hl_settings *settings)              \
    {                                                                                              \
        uint64_t number;                                                                           \
        const char *cause = read(value, &number);                                                  \
        if (!cause)                                                                                \
            settings->field = number;                                                              \
        return cause;                                                                              \
    }

static const char *read_rate(const char *value, uint64_t *hz)
{
    return hl_parse_count(value, hz) || *hz > HL_MAX_HZ ? "it is not a rate from 1 to 100000"
                                                        : NULL;
}

static const char *read_length(const char *value, uint64_t *nanoseconds)
{
    const char *cause = hl_parse_duration(value, nanoseconds);
    return cause || *nanoseconds ? cause : "it must be longer than 0";
}

static const char *read_run_id(const char *value, uint64_t *id)
{
    char number[20];
    const char *end = number;

    if (hl_print_to(number, sizeof number, "0x%s", value) && hl_take_number(&end, id) && !*end)
        return NULL;
    return "it is not 16 hexadecimal digits";
}

SWITCH_PARSER(sampling)
SWITCH_PARSER(verbose)
SWITCH_PARSER(wall)
SWITCH_PARSER(start_paused)
SWITCH_PARSER(supervised)
TEXT_PARSER(ranks, hl_check_ranks(value))
TEXT_PARSER(pattern, hl_check_pattern(value))
TEXT_PARSER(skip, NULL)
TEXT_PARSER(command, NULL)
NUMBER_PARSER(hz, read_rate)
NUMBER_PARSER(period, hl_parse_count)
NUMBER_PARSER(delay_ns, hl_parse_duration)
NUMBER_PARSER(duration_ns, read_length)
NUMBER_PARSER(run_id, read_run_id)

static const char *parse_event(const char *value, struct hl_settings *settings)
{
    struct hl_event event;
    const char *cause = hl_parse_event(hl_word_of(value), &event);

    if (!cause)
        settings->event = event;
    return cause;
}

static const char *parse_counters(const char *value, struct hl_settings *settings)
{
    struct hl_event events[HL_COUNTER_COUNT] = {0};
    struct hl_word word;

    for (int i = 0; hl_next_word(&value, &word); i++) {
        const char *cause = i < HL_COUNTER_COUNT ? hl_parse_event(word, &events[i])
                                                 : "it lists more than four events";
        if (cause)
            return cause;
    }
    memcpy(settings->counters, events, sizeof events);
    return NULL;
}

static const char *parse_storage(const char *value, struct hl_settings *settings)
{
    static const char *const names[] = {"auto", "mapped", "memory"};

    for (enum hl_storage storage = HL_STORAGE_AUTO; storage <= HL_STORAGE_MEMORY; storage++) {
        if (hl_word_is(hl_word_of(value), names[storage])) {
            settings->storage = storage;
            return NULL;
        }
    }
    return "it is not auto, mapped or memory";
}

static bool can_ask_for_dump(int signal)
{
    static const int taken[] = {0,      SIGKILL, SIGSTOP, SIGPROF, SIGSEGV, SIGBUS,
                                SIGFPE, SIGILL,  SIGABRT, SIGCHLD, SIGTRAP, SIGSYS};

    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        if (signal == taken[i])
            return false;
    return true;
}

static const char *parse_dump_signals(const char *value, struct hl_settings *settings)
{
    int signals[2] = {0}, count = 0;
    struct hl_word word;

    for (bool any = hl_is_true(value); any && hl_next_word(&value, &word); count++) {
        if (count == 2)
            return "it lists more than two signals";
        signals[count] = hl_parse_signal(word);
        if (!hl_word_is(word, "none") && !can_ask_for_dump(signals[count]))
            return "it must name signals that are free for this, such as USR1,USR2 or RTMIN+3";
    }
    if (signals[0] && signals[0] == signals[1])
        return "it names one signal twice";
    settings->pcs_signal = signals[0];
    settings->stacks_signal = signals[1];
    return NULL;
}

const struct hl_setting hl_setting_table[] = {
    {"ENABLE_PROF", NULL, NULL, "take samples", parse_sampling},
    {"ENABLED_PROC", "ranks", "LIST", "the ranks that sample and dump: 0,3,8-11 or ALL",
     parse_ranks},
    {"OUT_PATTERN", NULL, "PATTERN", "the name of the text output", parse_pattern},
    {"VERBOSE", "verbose", NULL, "say what the library does", parse_verbose},
    {"HOTLINE_HZ", "hz", "N", "samples per CPU second (default: the kernel's tick)", parse_hz},
    {"HOTLINE_EVENT", "event", "NAME", "sample on a perf event: cycles, page-faults, ...",
     parse_event},
    {"HOTLINE_PERIOD", "period", "N", "events per sample", parse_period},
    {"HOTLINE_COUNTERS", "counters", "LIST",
     "events that count cycles, instructions, slots and retiring slots", parse_counters},
    {"HOTLINE_WALL", "wall", NULL, "also sample time that is blocked", parse_wall},
    {"HOTLINE_DELAY", "delay", "SECONDS", "start sampling after this time", parse_delay_ns},
    {"HOTLINE_DURATION", "duration", "SECONDS", "sample for this long", parse_duration_ns},
    {"HOTLINE_START_PAUSED", "start-paused", NULL, "sample only after hotline_resume()",
     parse_start_paused},
    {"HOTLINE_DUMP_SIGNALS", "dump-signals", "A,B",
     "signals for the short and the full dump, or none", parse_dump_signals},
    {"HOTLINE_SKIP", "skip", "NAMES", "programs not to sample; -NAME samples a launcher",
     parse_skip},
    {"HOTLINE_STORAGE", "storage", "KIND", "keep the profile mapped, in memory, or auto",
     parse_storage},
    {"HOTLINE_BIN", NULL, "PATH", "the hotline command", parse_command},
    {"HOTLINE_RUN", NULL, "ID", "the id of the run", parse_run_id},
    {"HOTLINE_SUPERVISED", NULL, NULL, "leave resolving to hotline run", parse_supervised},
    {0},
};

void hl_read_settings(char *const *environment, struct hl_settings *settings,
                      void (*complain)(const char *variable, const char *value, const char *cause))
{
    *settings = (struct hl_settings){.ranks = "0",
                                     .pattern = HL_DEFAULT_PATTERN,
                                     .pcs_signal = SIGUSR1,
                                     .stacks_signal = SIGUSR2};
    for (const struct hl_setting *setting = hl_setting_table; setting->variable; setting++) {
        const char *value = hl_variable(environment, setting->variable);
        if (!value || (setting->argument && !*value))
            continue;
        const char *cause = setting->parse(value, settings);
        if (cause)
            complain(setting->variable, value, cause);
    }
}

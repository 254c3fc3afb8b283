#include "tests/unit/settings_properties.h"

#include "settings/launcher.h"
#include "settings/pattern.h"
#include "settings/settings.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int complaints;

static void count_complaint(const char *variable, const char *value, const char *cause)
{
    complaints += variable && value && *cause;
}

static void name_files(const char *pattern, uint32_t rank, char text[PATH_MAX],
                       char profile[PATH_MAX])
{
    struct hl_pattern_values values = {
        .rank = rank, .pid = 1, .host = "host", .several_ranks = true};
    struct hl_buffer text_path = hl_buffer_over(text, PATH_MAX);
    struct hl_buffer profile_path = hl_buffer_over(profile, PATH_MAX);

    hl_expand_pattern(pattern, &values, &text_path);
    hl_sibling_path(text, ".hotline", &profile_path);
}

static const char *broken_by_pattern(const char *pattern)
{
    char texts[2][PATH_MAX], profiles[2][PATH_MAX];

    for (uint32_t rank = 0; rank < 2; rank++)
        name_files(pattern, rank, texts[rank], profiles[rank]);
    if (!strcmp(texts[0], texts[1]) || !strcmp(profiles[0], profiles[1]))
        return "two ranks get different files";
    return strcmp(texts[0], profiles[0]) ? nullptr : "a text and its profile are different files";
}

static const char *broken_by(const struct hl_settings *settings)
{
    if (settings->hz > HL_MAX_HZ)
        return "the rate is in range";
    if (hl_check_ranks(settings->ranks) || hl_check_pattern(settings->pattern))
        return "what is kept is valid";
    if (hl_ranks_contain(settings->ranks, UINT32_MAX) && !strcasestr(settings->ranks, "all"))
        return "only ALL holds an impossible rank";
    if (settings->pcs_signal < 0 || settings->pcs_signal >= NSIG || settings->pcs_signal == SIGPROF)
        return "a dump signal is a free signal";
    return broken_by_pattern(settings->pattern);
}

static const char *broken_by_variable(const char *variable, const char *value)
{
    struct hl_settings defaults, settings;
    char *environment[2] = {nullptr, nullptr};

    if (asprintf(&environment[0], "%s=%s", variable, value) < 0)
        abort();
    complaints = 0;
    hl_read_settings(nullptr, &defaults, count_complaint);
    hl_read_settings(environment, &settings, count_complaint);

    const char *broken = broken_by(&settings);
    if (complaints > 1)
        broken = "a bad value gets one complaint";
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): both were zeroed whole
    if (complaints && memcmp(&settings, &defaults, sizeof settings))
        broken = "a bad value leaves the defaults";
    if (hl_job_of(environment).rank > INT32_MAX)
        broken = "a rank fits an int";
    free(environment[0]);
    return broken;
}

const char *broken_settings_property(const char *value)
{
    const char *broken = broken_by_variable("PMI_RANK", value);

    for (const struct hl_setting *entry = hl_setting_table; entry->variable && !broken; entry++)
        broken = broken_by_variable(entry->variable, value);
    if (hl_is_launcher(value, "none") || hl_is_launcher("/bin/\t", value))
        return "only a listed name is a launcher";
    return broken;
}

#include "views/activities.h"

#include <string.h>

enum { BAR_WIDTH = 20 };

static const struct {
    const char *title, *key;
} names[] = {
    [HL_ACTIVITY_WORK] = {"work", "work"},
    [HL_ACTIVITY_MPI] = {"MPI", "mpi"},
    [HL_ACTIVITY_OPENMP_WAIT] = {"OMP wait", "openmp_wait"},
    [HL_ACTIVITY_OPENMP_OVERHEAD] = {"OMP overhead", "openmp_overhead"},
    [HL_ACTIVITY_LOCK] = {"locks", "locks"},
    [HL_ACTIVITY_BLOCKED] = {"blocked", "blocked"},
};

const char *hl_activity_title(enum hl_activity activity)
{
    return names[activity].title;
}

const char *hl_activity_key(enum hl_activity activity)
{
    return names[activity].key;
}

enum hl_measure hl_activity_measure(enum hl_activity activity)
{
    return activity == HL_ACTIVITY_BLOCKED ? HL_BLOCKED_SELF : HL_SELF;
}

void hl_json_activities(json_t *record, const struct hl_model *model, const uint64_t *weights)
{
    for (int activity = 0; activity < HL_ACTIVITY_COUNT; activity++)
        hl_json_weight(record, names[activity].key, model->event && activity != HL_ACTIVITY_BLOCKED,
                       (double)weights[activity]);
}

uint64_t hl_weight_on_cpu(const uint64_t *weights)
{
    uint64_t sum = 0;

    for (int activity = 0; activity < HL_ACTIVITY_BLOCKED; activity++)
        sum += weights[activity];
    return sum;
}

static size_t bar_length(uint64_t weight, uint64_t full)
{
    return weight >= full ? BAR_WIDTH : (size_t)(BAR_WIDTH * (double)weight / (double)full + 0.5);
}

struct hl_figure hl_activity_bar(const uint64_t *weights, uint64_t full)
{
    struct hl_figure bar = {""};

    if (full) {
        memset(bar.text, '.', bar_length(hl_weight_on_cpu(weights), full));
        memset(bar.text, '#', bar_length(weights[HL_ACTIVITY_WORK], full));
    }
    return bar;
}

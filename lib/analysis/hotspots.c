#include "analysis/hotspots.h"

#include "analysis/calls.h"

#include <libiberty/libiberty.h>

/* The stacks of one kind of time, on the CPU or blocked, grouped into hotspots. */
struct grouping {
    const struct hl_totals *totals;
    bool blocked;
    HL_VECTOR(struct hl_hotspot) spots;
    hl_id *stack_spots; /* HL_NONE for a stack without samples */
};

static struct hl_amount amount_of(const struct grouping *grouping, hl_id stack)
{
    const struct hl_stack_total *total = &grouping->totals->stacks[stack];

    return grouping->blocked ? total->blocked : total->on_cpu;
}

/* The hotspot of STACK alone, without figures. */
static struct hl_hotspot spot_of(const struct grouping *grouping, hl_id stack)
{
    const struct hl_model *model = grouping->totals->model;
    enum hl_activity activity = model->stacks.at[stack].activity;

    if (activity == HL_ACTIVITY_WORK && !grouping->blocked)
        return (struct hl_hotspot){.function = hl_stack_function(model, stack),
                                   .caller = HL_NONE,
                                   .line = hl_stack_line(model, stack)};
    struct hl_call call = hl_call_of(model, stack);
    return (struct hl_hotspot){
        .function = call.function,
        .caller = call.line == HL_NONE ? HL_NONE : model->lines.at[call.line].function,
        .activity = activity == HL_ACTIVITY_WORK ? HL_ACTIVITY_BLOCKED : activity,
        .line = call.line};
}

static void group_stacks(struct grouping *grouping)
{
    const struct hl_model *model = grouping->totals->model;
    struct hl_map ids = {};

    grouping->stack_spots = hl_new_ids(model->stacks.count);
    for (hl_id stack = 0; stack < model->stacks.count; stack++) {
        struct hl_amount amount = amount_of(grouping, stack);
        if (!amount.weight)
            continue;
        struct hl_hotspot spot = spot_of(grouping, stack);
        hl_id *id = hl_map_slot(&ids, spot.function, spot.caller);
        if (*id == HL_NONE) {
            *id = (hl_id)grouping->spots.count;
            HL_PUSH(grouping->spots, spot);
        }
        grouping->spots.at[*id].hits += amount.hits;
        grouping->spots.at[*id].weight += amount.weight;
        grouping->stack_spots[stack] = *id;
    }
    hl_map_free(&ids);
}

static void keep_heaviest(struct grouping *grouping)
{
    size_t count = HL_MIN(grouping->spots.count, (size_t)HL_SUMMARY_HOTSPOTS);
    hl_id *places = hl_new_ids(grouping->spots.count);
    struct hl_hotspot kept[HL_SUMMARY_HOTSPOTS];

    for (hl_id place = 0; place < count; place++) {
        const struct hl_hotspot *heaviest = nullptr;
        HL_EACH(spot, grouping->spots)
            if (places[spot - grouping->spots.at] == HL_NONE &&
                (!heaviest || spot->weight > heaviest->weight))
                heaviest = spot;
        places[heaviest - grouping->spots.at] = place;
        kept[place] = *heaviest;
    }
    for (hl_id stack = 0; stack < grouping->totals->model->stacks.count; stack++)
        if (grouping->stack_spots[stack] != HL_NONE)
            grouping->stack_spots[stack] = places[grouping->stack_spots[stack]];
    grouping->spots.count = 0;
    for (size_t place = 0; place < count; place++)
        HL_PUSH(grouping->spots, kept[place]);
    free(places);
}

static void find_hottest_line(const struct grouping *grouping, struct hl_hotspot *spot)
{
    const struct hl_model *model = grouping->totals->model;
    uint64_t *weights = xcalloc(model->lines.count, sizeof *weights);

    for (hl_id stack = 0; spot->line != HL_NONE && stack < model->stacks.count; stack++) {
        if (grouping->stack_spots[stack] != spot - grouping->spots.at)
            continue;
        hl_id line = spot_of(grouping, stack).line;
        weights[line] += amount_of(grouping, stack).weight;
        if (weights[line] > weights[spot->line])
            spot->line = line;
    }
    free(weights);
}

static void find_main_loop(const struct hl_totals *totals, struct hl_hotspot *spot)
{
    const struct hl_model *model = totals->model;
    uint64_t *weights = xcalloc(totals->loops.count, sizeof *weights);

    for (hl_id site = 0; site < model->sites.count; site++) {
        hl_id loop = totals->site_loops[site];
        if (loop == HL_NONE ||
            model->lines.at[hl_site_line(model, site, 0)].function != spot->function)
            continue;
        weights[loop] += totals->site_work[site].weight;
        if (weights[loop] > spot->weight / 2)
            spot->loop = totals->loops.at[loop].loop;
    }
    free(weights);
}

static void spread_over_ranks(struct grouping *grouping)
{
    const struct hl_model *model = grouping->totals->model;

    for (hl_id rank = 0; grouping->spots.count && rank < model->ranks.count; rank++) {
        HL_EACH_IN(sample, model->samples, model->ranks.at[rank].samples) {
            hl_id spot = grouping->stack_spots[sample->stack];
            if (spot != HL_NONE && sample->blocked == grouping->blocked)
                hl_spread_add(&grouping->spots.at[spot].spread, rank, sample->weight);
        }
    }
    HL_EACH(spot, grouping->spots)
        hl_spread_finish(&spot->spread, model->ranks.count);
}

static struct grouping find_spots(const struct hl_totals *totals, bool blocked)
{
    struct grouping grouping = {.totals = totals, .blocked = blocked};

    group_stacks(&grouping);
    keep_heaviest(&grouping);
    spread_over_ranks(&grouping);
    HL_EACH(spot, grouping.spots) {
        spot->share = hl_share_of(totals->model, blocked ? HL_BLOCKED_SELF : HL_SELF, spot->weight);
        find_hottest_line(&grouping, spot);
        if (spot->activity == HL_ACTIVITY_WORK)
            find_main_loop(totals, spot);
    }
    free(grouping.stack_spots);
    return grouping;
}

void hl_find_hotspots(const struct hl_totals *totals, struct hl_summary *summary)
{
    struct grouping on_cpu = find_spots(totals, false), blocked = find_spots(totals, true);

    HL_EACH(spot, on_cpu.spots)
        HL_PUSH(summary->hotspots, *spot);
    HL_EACH(spot, blocked.spots)
        HL_PUSH(summary->blocked_spots, *spot);
    free(on_cpu.spots.at);
    free(blocked.spots.at);
}

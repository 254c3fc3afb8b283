#include "live/groups.h"

#include "base/number_list.h"
#include "live/locks.h"
#include "live/places.h"

/* A thread that stands still is known by its lines; one that moves, by its usual function. */
static uint64_t place_key(const struct hl_scene *scene, const struct hl_track *track)
{
    const struct hl_model *model = scene->model;

    if (!track->typical)
        return 0;
    struct hl_user_place place = hl_user_place_of(model, track->typical->stack);
    uint64_t key = model->lines.at[place.line].function;
    if (hl_is_progress(track->motion))
        return key;
    if (track->motion == HL_MOTION_SPINNING) {
        place.stack = model->stacks.at[place.stack].caller;
    } else {
        const struct hl_track *holder = hl_wait_of(scene, track).holder;
        key = hl_hash_pair(place.call, holder ? holder->thread->number : HL_NONE);
    }
    for (hl_id stack = place.stack; stack != HL_NONE; stack = model->stacks.at[stack].caller)
        key = hl_hash_pair(key, hl_stack_line(model, stack));
    return key;
}

static bool is_suspect(const struct hl_verdict *verdict, const struct hl_track *track)
{
    return verdict->suspects.count &&
           bsearch(&track->process->record.rank, verdict->suspects.at, verdict->suspects.count,
                   sizeof *verdict->suspects.at, hl_compare_numbers);
}

static int most_telling_first(const void *left, const void *right)
{
    const struct hl_group *a = left, *b = right;
    const struct hl_track *first_a = a->tracks.at[0], *first_b = b->tracks.at[0];

    if (a->suspect != b->suspect)
        return HL_COMPARE(b->suspect, a->suspect);
    if (first_a->crashed != first_b->crashed)
        return HL_COMPARE(first_b->crashed, first_a->crashed);
    if (a->awaits_lock != b->awaits_lock)
        return HL_COMPARE(b->awaits_lock, a->awaits_lock);
    if (first_a->motion != first_b->motion)
        return HL_COMPARE(first_b->motion, first_a->motion);
    return HL_COMPARE(first_a, first_b);
}

hl_groups hl_groups_in(const struct hl_scene *scene, const struct hl_verdict *verdict)
{
    struct hl_map groups_by_key = {};
    hl_groups groups = {};

    HL_EACH(track, scene->tracks) {
        if (track->motion == HL_MOTION_IDLE)
            continue;
        hl_id *index = hl_map_slot(&groups_by_key, place_key(scene, track),
                                   2 * track->motion + track->crashed);
        if (*index == HL_NONE) {
            *index = groups.count;
            HL_PUSH(groups, (struct hl_group){.suspect = true});
        }
        struct hl_group *group = &groups.at[*index];
        HL_PUSH(group->tracks, track);
        enum hl_wait_kind wait = hl_wait_of(scene, track).kind;
        group->awaits_lock = wait == HL_WAIT_MUTEX || wait == HL_WAIT_RWLOCK;
        group->suspect &= is_suspect(verdict, track);
    }
    hl_map_free(&groups_by_key);
    HL_SORT(groups, most_telling_first);
    return groups;
}

void hl_groups_free(hl_groups *groups)
{
    HL_EACH(group, *groups)
        free(group->tracks.at);
    free(groups->at);
}

static bool needs_pid(const struct hl_scene *scene, const struct hl_track *track)
{
    const struct hl_scene_rank *rank = hl_rank_numbered(scene, track->process->record.rank);

    return scene->rank_count ? track->process->record.pid != rank->pid : rank->has_children;
}

static void add_part(struct hl_phrase *name, const char *noun, hl_numbers *numbers, bool telling)
{
    HL_SORT(*numbers, hl_compare_numbers);
    if (telling)
        *name = hl_phrase_of("%s%s%s", name->text, *name->text ? " " : "",
                             hl_name_numbered(noun, numbers).text);
    free(numbers->at);
}

struct hl_phrase hl_name_group(const struct hl_scene *scene, const struct hl_group *group)
{
    hl_numbers ranks = {}, pids = {}, threads = {};
    bool has_children = false, has_other_threads = false;
    struct hl_phrase name = {""};

    HL_EACH(track, group->tracks) {
        HL_PUSH(ranks, (*track)->process->record.rank);
        HL_PUSH(pids, (*track)->process->record.pid);
        HL_PUSH(threads, (*track)->thread->number);
        has_children |= needs_pid(scene, *track);
        has_other_threads |= (*track)->thread->number != 0;
    }
    add_part(&name, "rank", &ranks, scene->rank_count);
    add_part(&name, "pid", &pids, has_children);
    add_part(&name, "thread", &threads, has_other_threads || !*name.text);
    return name;
}

#include "live/scene.h"

#include "live/places.h"

struct sighting {
    const struct hl_process *process;
    const struct hl_thread *thread;
    const struct hl_position *position;
};

typedef HL_VECTOR(struct sighting) sightings;

static bool is_in_job(const struct hl_process *process)
{
    return process->record.rank_count || process->record.flags & HL_PROCESS_MPI;
}

/* Each answer of a process is a process of the model, so they are told apart by rank and pid. */
static int compare_processes(const struct hl_process *a, const struct hl_process *b)
{
    if (a->record.rank != b->record.rank)
        return HL_COMPARE(a->record.rank, b->record.rank);
    if (a->record.start_ticks != b->record.start_ticks)
        return HL_COMPARE(a->record.start_ticks, b->record.start_ticks);
    return HL_COMPARE(a->record.pid, b->record.pid);
}

static int compare_sightings(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    int order = compare_processes(a->process, b->process);

    if (order)
        return order;
    if (a->thread->tid != b->thread->tid)
        return HL_COMPARE(a->thread->tid, b->thread->tid);
    return HL_COMPARE(a->position->record->unix_ns, b->position->record->unix_ns);
}

static int compare_tracks(const void *left, const void *right)
{
    const struct hl_track *a = left, *b = right;
    int order = compare_processes(a->process, b->process);

    return order ? order : HL_COMPARE(a->thread->number, b->thread->number);
}

/* Beside the ranks of a job, a program that only drives the launcher is left out. */
static sightings sightings_in(struct hl_scene *scene)
{
    const struct hl_model *model = scene->model;
    sightings all = {};

    HL_EACH(process, model->processes)
        if (is_in_job(process))
            scene->rank_count = HL_MAX(
                scene->rank_count, HL_MAX(process->record.rank_count, process->record.rank + 1));
    HL_EACH(position, model->positions) {
        const struct hl_process *process = hl_process_of(model, position->thread);
        if (scene->rank_count && !is_in_job(process))
            continue;
        HL_PUSH(all, (struct sighting){process, &model->threads.at[position->thread], position});
        scene->first_unix_ns = HL_MIN(scene->first_unix_ns, position->record->unix_ns);
        scene->last_unix_ns = HL_MAX(scene->last_unix_ns, position->record->unix_ns);
    }
    HL_SORT(all, compare_sightings);
    return all;
}

static const struct hl_look *typical_look(const struct hl_model *model, const struct hl_look *looks,
                                          size_t count)
{
    struct hl_map votes = {};
    const struct hl_look *typical = nullptr;
    hl_id most = 0;

    for (const struct hl_look *look = looks; look < looks + count; look++) {
        hl_id *tally =
            hl_map_slot(&votes, hl_user_place_of(model, look->stack).line, look->waiting);
        *tally = *tally == HL_NONE ? 1 : *tally + 1;
        if (*tally >= most) {
            most = *tally;
            typical = look;
        }
    }
    hl_map_free(&votes);
    return typical;
}

/* SEEN are the COUNT sightings of one thread. Its process was looked at from FIRST_NS to LAST_NS.
 */
static void add_track(struct hl_scene *scene, const struct sighting *seen, size_t count,
                      uint64_t first_ns, uint64_t last_ns)
{
    const struct sighting *last = &seen[count - 1];
    struct hl_track track = {last->process, last->thread, .looks.first = scene->looks.count};

    if (last->position->record->unix_ns < last_ns)
        return; /* it has ended */
    for (size_t i = 0; i < count; i++)
        if (seen[i].position->stack != HL_NONE)
            HL_PUSH(scene->looks, hl_look_at(scene->model, seen[i].position));
    track.looks.count = scene->looks.count - track.looks.first;
    track.crashed = last->position->record->flags & HL_POSITION_CRASHED;

    const struct hl_look *looks = &scene->looks.at[track.looks.first];
    track.typical = typical_look(scene->model, looks, track.looks.count);
    track.motion = hl_motion_of(scene->model, looks, track.looks.count);
    /* To start a thread is to get on, whatever it does then. */
    if (seen->position->record->unix_ns > first_ns && !hl_is_progress(track.motion))
        track.motion = HL_MOTION_DOZING;
    HL_PUSH(scene->tracks, track);
}

static void add_process(struct hl_scene *scene, const struct sighting *seen, size_t count)
{
    uint64_t first_ns = UINT64_MAX, last_ns = 0;

    for (size_t i = 0; i < count; i++) {
        first_ns = HL_MIN(first_ns, seen[i].position->record->unix_ns);
        last_ns = HL_MAX(last_ns, seen[i].position->record->unix_ns);
    }
    scene->watched_ns = HL_MAX(scene->watched_ns, last_ns - first_ns);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && seen[end].thread->tid == seen[start].thread->tid)
            end++;
        add_track(scene, seen + start, end - start, first_ns, last_ns);
    }
}

static void add_to_rank(struct hl_scene *scene, const struct hl_track *track)
{
    const struct hl_process_record *process = &track->process->record;

    if (!scene->ranks.count || scene->ranks.at[scene->ranks.count - 1].number != process->rank)
        HL_PUSH(scene->ranks, (struct hl_scene_rank){.number = process->rank,
                                                     .pid = process->pid,
                                                     .tracks.first = track - scene->tracks.at,
                                                     .lead = track});
    struct hl_scene_rank *rank = &scene->ranks.at[scene->ranks.count - 1];
    rank->tracks.count++;
    if (process->flags & HL_PROCESS_MPI)
        rank->pid = process->pid;
    rank->has_children |= process->pid != scene->tracks.at[rank->tracks.first].process->record.pid;
    if (track->motion > rank->lead->motion)
        rank->lead = track;
    rank->motion = rank->lead->motion;
}

struct hl_scene hl_scene_of(const struct hl_model *model)
{
    struct hl_scene scene = {.model = model, .first_unix_ns = UINT64_MAX};
    sightings all = sightings_in(&scene);

    HL_RESERVE(scene.looks, all.count); /* tracks point into it */
    for (size_t start = 0, end = 0; start < all.count; start = end) {
        while (end < all.count && !compare_processes(all.at[end].process, all.at[start].process))
            end++;
        add_process(&scene, all.at + start, end - start);
    }
    free(all.at);
    HL_SORT(scene.tracks, compare_tracks);
    HL_EACH(track, scene.tracks)
        add_to_rank(&scene, track);
    return scene;
}

void hl_scene_free(struct hl_scene *scene)
{
    free(scene->looks.at);
    free(scene->tracks.at);
    free(scene->ranks.at);
}

static int compare_ranks(const void *left, const void *right)
{
    const struct hl_scene_rank *a = left, *b = right;

    return HL_COMPARE(a->number, b->number);
}

void hl_scene_add_silent_rank(struct hl_scene *scene, uint32_t number, uint32_t pid,
                              const char *excuse)
{
    if (hl_rank_numbered(scene, number))
        return;
    HL_PUSH(scene->ranks,
            (struct hl_scene_rank){number, pid, .motion = HL_MOTION_SILENT, .excuse = excuse});
    HL_SORT(scene->ranks, compare_ranks);
}

const struct hl_scene_rank *hl_rank_numbered(const struct hl_scene *scene, uint32_t number)
{
    return bsearch(&(struct hl_scene_rank){.number = number}, scene->ranks.at, scene->ranks.count,
                   sizeof *scene->ranks.at, compare_ranks);
}

const struct hl_track *hl_sibling_of(const struct hl_scene *scene, const struct hl_track *track,
                                     uint32_t tid)
{
    HL_EACH_IN(other, scene->tracks, hl_rank_numbered(scene, track->process->record.rank)->tracks)
        if (other->thread->tid == tid && !compare_processes(other->process, track->process))
            return other;
    return nullptr;
}

double hl_cpu_share(const struct hl_scene *scene, const struct hl_track *track)
{
    if (track->looks.count < 2)
        return 0;
    const struct hl_position_record *first = scene->looks.at[track->looks.first].record;
    const struct hl_position_record *last = hl_last_look(scene, track)->record;
    if (last->cpu_ns <= first->cpu_ns || last->unix_ns <= first->unix_ns)
        return 0;
    return (double)(last->cpu_ns - first->cpu_ns) / (double)(last->unix_ns - first->unix_ns);
}

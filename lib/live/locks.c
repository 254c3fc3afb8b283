#include "live/locks.h"

#include "live/places.h"

#include <libiberty/libiberty.h>

/* Where glibc keeps the holder's id, in 32-bit words after the futex. Readers of a read-write lock
 * wait on __wrphase_futex, and further writers on __writers_futex, which follows it. */
enum { MUTEX_OWNER = 2, WRITER_AFTER_PHASE = 4, WRITER_AFTER_WRITERS = 3 };

static uint32_t rwlock_writer(const struct hl_futex_wait *futex)
{
    return futex
        ->words[futex->address % sizeof(uint64_t) ? WRITER_AFTER_WRITERS : WRITER_AFTER_PHASE];
}

static struct hl_wait wait_in(const struct hl_model *model, const struct hl_look *look)
{
    const struct hl_futex_wait *futex = &look->record->futex;

    if (!futex->address || futex->has_timeout)
        return (struct hl_wait){};
    if (hl_stack_passes(model, look->stack, "pthread_mutex_lock") ||
        hl_stack_passes(model, look->stack, "pthread_mutex_cond_lock"))
        return (struct hl_wait){HL_WAIT_MUTEX, futex->words[MUTEX_OWNER], nullptr};
    if (hl_stack_passes(model, look->stack, "pthread_rwlock_"))
        return (struct hl_wait){HL_WAIT_RWLOCK, rwlock_writer(futex), nullptr};
    /* The kernel clears a thread's id in this word when the thread ends. */
    return (struct hl_wait){HL_WAIT_JOIN, futex->expected, nullptr};
}

struct hl_wait hl_wait_of(const struct hl_scene *scene, const struct hl_track *track)
{
    if (track->motion != HL_MOTION_LOCKED && track->motion != HL_MOTION_BLOCKED)
        return (struct hl_wait){};
    struct hl_wait wait = wait_in(scene->model, hl_last_look(scene, track));
    if (!wait.holder_tid ||
        wait.holder_tid != wait_in(scene->model, &scene->looks.at[track->looks.first]).holder_tid)
        return (struct hl_wait){};
    wait.holder = hl_sibling_of(scene, track, wait.holder_tid);
    /* In a PID namespace ids are as small as the values of any other futex. */
    if (wait.kind == HL_WAIT_JOIN &&
        (!wait.holder || !hl_stack_passes(scene->model, track->typical->stack, "join")))
        return (struct hl_wait){};
    return wait;
}

char *hl_describe_wait(const struct hl_scene *scene, const struct hl_track *track)
{
    struct hl_wait wait = hl_wait_of(scene, track);
    const char *lock = wait.kind == HL_WAIT_MUTEX ? "a mutex" : "a read-write lock";

    if (wait.kind == HL_WAIT_UNKNOWN)
        return nullptr;
    if (wait.kind == HL_WAIT_JOIN)
        return xasprintf("waits for thread %u to end", wait.holder->thread->number);
    if (!wait.holder)
        return xasprintf("waits for %s whose holder (tid %u) is not in the process any more", lock,
                         wait.holder_tid);
    if (wait.holder == track)
        return xasprintf("waits for %s that it holds itself", lock);
    return xasprintf("waits for %s held by thread %u", lock, wait.holder->thread->number);
}

/* A lock that processes share may well be held in another one. */
static bool waits_for_the_dead(const struct hl_scene *scene, const struct hl_track *track)
{
    struct hl_wait wait = hl_wait_of(scene, track);

    return wait.kind != HL_WAIT_UNKNOWN && !wait.holder &&
           !hl_last_look(scene, track)->record->futex.is_shared;
}

const struct hl_track *hl_find_deadlock(const struct hl_scene *scene)
{
    hl_id *reached_from = hl_new_ids(scene->tracks.count);
    const struct hl_track *found = nullptr;

    for (hl_id start = 0; start < scene->tracks.count && !found; start++) {
        const struct hl_track *track = &scene->tracks.at[start];
        if (waits_for_the_dead(scene, track))
            found = track;
        while (track && reached_from[track - scene->tracks.at] == HL_NONE) {
            reached_from[track - scene->tracks.at] = start;
            track = hl_wait_of(scene, track).holder;
        }
        if (track && reached_from[track - scene->tracks.at] == start)
            found = track;
    }
    free(reached_from);
    return found;
}

#include "live/motion.h"

#include "base/clock.h"
#include "live/places.h"

#include <string.h>

/* A thread that ran, read or wrote less than this between two looks may have done nothing but
 * answer them. */
static constexpr uint64_t real_work_ns = 200 * HL_NS_PER_US;
enum { REAL_IO_BYTES = 1024 };

const char *hl_mpi_call_of(const struct hl_model *model, const struct hl_look *look)
{
    if (look->activity != HL_ACTIVITY_MPI)
        return nullptr;
    return model->functions.at[hl_stack_call(model, look->stack)].short_name;
}

static bool is_nap(const struct hl_model *model, hl_id stack)
{
    const char *function = model->functions.at[hl_stack_function(model, stack)].linkage_name;

    return strstr(function, "nanosleep") || strstr(function, "sched_yield");
}

struct hl_look hl_look_at(const struct hl_model *model, const struct hl_position *position)
{
    const struct hl_position_record *record = position->record;
    struct hl_look look = {.record = record, .stack = position->stack, .place = position->stack};
    uint32_t depth = 0;

    look.activity = model->stacks.at[look.stack].activity;
    look.napping = is_nap(model, look.stack);
    /* On crowded cores a thread whose nap is over counts as running long before it runs. */
    look.waiting =
        record->state == HL_FOUND_BLOCKED || look.activity != HL_ACTIVITY_WORK || look.napping;
    /* A library that waits counts its polls, so only the caller's values show progress. They also
     * stand for a short calculation, whose many instructions would seldom be met twice. */
    if (look.waiting || hl_is_in_maths_library(model, look.stack)) {
        struct hl_user_place user = hl_user_place_of(model, look.stack);
        look.place = user.stack;
        depth = user.depth;
    }
    size_t room = (hl_tag_size(record->tag) - offsetof(struct hl_position_record, digests)) /
                  sizeof *record->digests;
    look.state = depth < HL_MIN(record->digest_count, room) ? record->digests[depth] : 0;
    return look;
}

/* Looks by signal and through /proc differ in their hashes and their clocks. */
static bool are_comparable(const struct hl_look *a, const struct hl_look *b)
{
    return !((a->record->flags ^ b->record->flags) & HL_POSITION_FROM_OUTSIDE);
}

static bool is_unchanged(const struct hl_look *earlier, const struct hl_look *later)
{
    return earlier->state == later->state || earlier->record->cpu_ns == later->record->cpu_ns ||
           !are_comparable(earlier, later);
}

/* Whether the thread's values are the same each time that it waits at one place. */
static bool waits_are_alike(const struct hl_look *looks, size_t count)
{
    for (size_t later = 1; later < count; later++) {
        if (!looks[later].waiting)
            continue;
        for (size_t earlier = later; earlier--;) {
            if (!looks[earlier].waiting || looks[earlier].place != looks[later].place)
                continue;
            if (!is_unchanged(&looks[earlier], &looks[later]))
                return false;
            break;
        }
    }
    return true;
}

static size_t looks_at_place(const struct hl_look *looks, size_t count, hl_id place)
{
    size_t matches = 0;

    for (size_t i = 0; i < count; i++)
        matches += looks[i].place == place;
    return matches;
}

/* Whether LOOK is in a call that only asks, as MPI_Test and pthread_mutex_trylock do. */
static bool is_polling(const struct hl_model *model, const struct hl_look *look)
{
    static const char *const signs[] = {"_Test",       "_Iprobe", "_Improbe",
                                        "_get_status", "_Wtime",  "_try"};

    if (look->activity == HL_ACTIVITY_WORK)
        return false;
    for (size_t i = 0; i < HL_COUNT_OF(signs); i++)
        if (strstr(model->functions.at[hl_stack_call(model, look->stack)].short_name, signs[i]))
            return true;
    return false;
}

/* Whether the call that LOOK is in returns only when something has happened. */
static bool awaits_event(const struct hl_model *model, const struct hl_look *look)
{
    return look->activity != HL_ACTIVITY_WORK && !is_polling(model, look) &&
           !look->record->futex.has_timeout;
}

/* A thread of a pool is always found in the same wait, but uses CPU time between. */
static bool was_woken(const struct hl_look *looks, size_t count)
{
    const struct hl_position_record *first = looks[0].record, *last = looks[count - 1].record;

    for (size_t i = 0; i < count; i++)
        if (!looks[i].record->futex.address || looks[i].record->futex.has_timeout ||
            !are_comparable(&looks[0], &looks[i]))
            return false;
    return last->cpu_ns - first->cpu_ns > count * real_work_ns;
}

/* Whether the thread was in one call all along, or kept polling from the start to the end. */
static bool waits_throughout(const struct hl_model *model, const struct hl_look *looks,
                             size_t count)
{
    size_t quarter = (count + 3) / 4, at_work = 0;
    bool comes_back = false, polls = false;

    for (size_t i = 0; i < count; i++) {
        if (awaits_event(model, &looks[i]) && looks_at_place(looks, count, looks[i].place) < count)
            return false;
        if (i < quarter && looks[i].waiting)
            comes_back |= looks_at_place(looks + count - quarter, quarter, looks[i].place) > 0;
        at_work += !looks[i].waiting;
        polls |= is_polling(model, &looks[i]);
    }
    return comes_back && (polls || at_work < quarter) && waits_are_alike(looks, count) &&
           !was_woken(looks, count);
}

/* Whether a running thread that is met again at an instruction has the values that it had there. */
static bool goes_in_a_circle(const struct hl_look *looks, size_t count)
{
    size_t revisits = 0, repeats = 0;

    for (size_t later = 1; later < count; later++) {
        bool revisit = false, repeat = false;
        if (looks[later].record->cpu_ns < looks[later - 1].record->cpu_ns + real_work_ns)
            continue;
        for (size_t earlier = 0; earlier < later; earlier++) {
            bool same_place = looks[earlier].place == looks[later].place;
            revisit |= same_place;
            repeat |= same_place && looks[earlier].state == looks[later].state;
        }
        revisits += revisit;
        repeats += repeat;
    }
    return repeats >= 2 && 3 * repeats >= 2 * revisits;
}

/* A loop that copies a file needs no variable that changes. */
static bool moves_data(const struct hl_look *looks, size_t count)
{
    size_t busy_steps = 0;

    for (size_t i = 1; i < count; i++)
        busy_steps += looks[i].record->io_bytes > looks[i - 1].record->io_bytes + REAL_IO_BYTES;
    return 4 * busy_steps > count;
}

static bool is_helper(const struct hl_model *model, const struct hl_look *look)
{
    return look->waiting && hl_is_library_thread(model, look->stack) &&
           !hl_stack_passes(model, look->stack, "pthread_mutex_lock") &&
           !hl_stack_passes(model, look->stack, "pthread_rwlock_");
}

enum hl_motion hl_motion_of(const struct hl_model *model, const struct hl_look *looks, size_t count)
{
    size_t waiting = 0, in_mpi = 0, in_locks = 0, as_helper = 0;

    if (!count)
        return HL_MOTION_SILENT;
    for (size_t i = 0; i < count; i++) {
        waiting += looks[i].waiting;
        in_mpi += looks[i].activity == HL_ACTIVITY_MPI;
        in_locks += looks[i].activity != HL_ACTIVITY_MPI && looks[i].activity != HL_ACTIVITY_WORK;
        as_helper += is_helper(model, &looks[i]);
    }
    bool mostly_waiting = 2 * waiting >= count;

    if (as_helper == count)
        return HL_MOTION_IDLE;
    if (!in_mpi && moves_data(looks, count))
        return mostly_waiting ? HL_MOTION_DOZING : HL_MOTION_COMPUTING;
    if (mostly_waiting && waits_throughout(model, looks, count))
        return in_mpi ? HL_MOTION_IN_MPI : in_locks ? HL_MOTION_LOCKED : HL_MOTION_BLOCKED;
    if (in_mpi)
        return HL_MOTION_COMMUNICATING;
    if (mostly_waiting)
        return HL_MOTION_DOZING;
    if (goes_in_a_circle(looks, count) || hl_is_in_endless_loop(model, looks[count - 1].stack))
        return HL_MOTION_SPINNING;
    return HL_MOTION_COMPUTING;
}

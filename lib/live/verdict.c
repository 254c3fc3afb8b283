#include "live/verdict.h"

#include "live/locks.h"

#include <ctype.h>
#include <libiberty/libiberty.h>

enum { LONGEST_CYCLE_TOLD = 8 };

/* A set of enum hl_motion. */
#define MOTION(name) (1U << HL_MOTION_##name)
#define OWN_WORK (MOTION(DOZING) | MOTION(COMPUTING))
#define STANDING (MOTION(IDLE) | MOTION(LOCKED) | MOTION(BLOCKED) | MOTION(SILENT))

static size_t count_ranks(const struct hl_scene *scene, unsigned motions)
{
    size_t count = 0;

    HL_EACH(rank, scene->ranks)
        count += motions >> rank->motion & 1;
    return count;
}

static hl_numbers list_ranks(const struct hl_scene *scene, unsigned motions)
{
    hl_numbers numbers = {};

    HL_EACH(rank, scene->ranks)
        if (motions >> rank->motion & 1)
            HL_PUSH(numbers, rank->number);
    return numbers;
}

static const struct hl_scene_rank *first_rank(const struct hl_scene *scene, unsigned motions)
{
    HL_EACH(rank, scene->ranks)
        if (motions >> rank->motion & 1)
            return rank;
    return nullptr;
}

static struct hl_phrase capitalised(struct hl_phrase phrase)
{
    phrase.text[0] = (char)toupper((unsigned char)phrase.text[0]);
    return phrase;
}

struct hl_phrase hl_accuse(const hl_numbers *ranks)
{
    return hl_phrase_of("%s %s", hl_name_numbered("Rank", ranks).text,
                        ranks->count == 1 ? "is the likely culprit" : "are the likely culprits");
}

static struct hl_verdict about_rank(enum hl_verdict_kind kind, uint32_t rank, char *text)
{
    struct hl_verdict verdict = {kind, text, {}};

    HL_PUSH(verdict.suspects, rank);
    return verdict;
}

/* "rank 2" or, without MPI, "thread 1". */
static struct hl_phrase name_rank(const struct hl_scene *scene, const struct hl_scene_rank *rank)
{
    if (scene->rank_count || !rank->lead)
        return hl_phrase_of("rank %u", rank->number);
    if (rank->has_children)
        return hl_phrase_of("thread %u of pid %u", rank->lead->thread->number,
                            rank->lead->process->record.pid);
    return hl_phrase_of("thread %u", rank->lead->thread->number);
}

/* What follows "it": "is spinning in converge (hang.c:12)". */
static struct hl_phrase describe(const struct hl_scene *scene, const struct hl_scene_rank *rank)
{
    if (rank->motion == HL_MOTION_SILENT || !rank->lead->typical)
        return hl_phrase_of("%s", rank->excuse ? rank->excuse : "does not answer");
    const struct hl_look *look = rank->lead->typical;
    struct hl_phrase place = hl_name_place(scene->model, look);
    const char *call = hl_name_call(scene->model, look);

    if (rank->motion == HL_MOTION_SPINNING)
        return hl_phrase_of("is spinning in %s", place.text);
    if (rank->motion == HL_MOTION_COMPUTING)
        return hl_phrase_of("is computing in %s", place.text);
    const char *verb = rank->motion == HL_MOTION_DOZING          ? "is mostly waiting"
                       : look->record->state == HL_FOUND_BLOCKED ? "is blocked"
                                                                 : "is waiting";
    if (call)
        return hl_phrase_of("%s in %s, called from %s", verb, call, place.text);
    return hl_phrase_of("%s in %s", verb, place.text);
}

static struct hl_verdict on_crash(const struct hl_scene *scene, const struct hl_track *track)
{
    uint32_t rank = track->process->record.rank;
    struct hl_phrase who = scene->rank_count ? hl_phrase_of("Rank %u", rank)
                                             : hl_phrase_of("Thread %u", track->thread->number);

    return about_rank(HL_VERDICT_CRASHED, rank,
                      xasprintf("%s crashed in %s.", who.text,
                                hl_name_place(scene->model, hl_last_look(scene, track)).text));
}

static struct hl_verdict on_deadlock(const struct hl_scene *scene, const struct hl_track *start)
{
    struct hl_verdict verdict = about_rank(HL_VERDICT_STUCK, start->process->record.rank, nullptr);
    const struct hl_track *holder = hl_wait_of(scene, start).holder;
    const char *kind = holder && holder != start ? "deadlock in a lock cycle" : "deadlock";
    struct hl_phrase opening =
        scene->rank_count
            ? hl_phrase_of("%s, through a %s", hl_accuse(&verdict.suspects).text, kind)
            : capitalised(hl_phrase_of("%s", kind));
    const struct hl_track *track = start;
    unsigned told = 0;

    verdict.text = xasprintf("%s: thread %u", opening.text, start->thread->number);
    do {
        char *wait = hl_describe_wait(scene, track);
        verdict.text = reconcat(verdict.text, verdict.text, told ? ", which " : " ", wait, nullptr);
        free(wait);
        track = hl_wait_of(scene, track).holder;
    } while (track && track != start && ++told < LONGEST_CYCLE_TOLD);
    verdict.text = reconcat(verdict.text, verdict.text,
                            told < LONGEST_CYCLE_TOLD ? "." : ", and so on.", nullptr);
    return verdict;
}

static const char *name_the_others(const struct hl_scene *scene, size_t accused)
{
    if (accused + count_ranks(scene, MOTION(IN_MPI)) < scene->ranks.count)
        return "other ranks are";
    return scene->ranks.count < scene->rank_count ? "every other rank that was seen is"
                                                  : "every other rank is";
}

static struct hl_verdict on_culprits(const struct hl_scene *scene, unsigned motions)
{
    struct hl_verdict verdict = {HL_VERDICT_STUCK, nullptr, list_ranks(scene, motions)};
    const struct hl_scene_rank *first = first_rank(scene, motions);

    verdict.text =
        xasprintf("%s: %s %s, and %s waiting in MPI.", hl_accuse(&verdict.suspects).text,
                  verdict.suspects.count == 1 ? "it" : name_rank(scene, first).text,
                  describe(scene, first).text, name_the_others(scene, verdict.suspects.count));
    return verdict;
}

/* Nobody can tell a long computation from one that never ends, so nobody is accused. */
static struct hl_verdict on_latecomers(const struct hl_scene *scene)
{
    hl_numbers working = list_ranks(scene, OWN_WORK), waiting = list_ranks(scene, MOTION(IN_MPI));
    const struct hl_scene_rank *first = first_rank(scene, OWN_WORK);
    bool most_wait = waiting.count >= working.count;
    char *text = xasprintf(
        "%s waited in MPI all this time for %s. %s %s and its values change: it is making "
        "progress, unless that work never ends.",
        hl_name_numbered("Rank", &waiting).text, hl_name_numbered("rank", &working).text,
        capitalised(name_rank(scene, first)).text, describe(scene, first).text);

    free(waiting.at);
    return (struct hl_verdict){most_wait ? HL_VERDICT_HELD_UP : HL_VERDICT_PROGRESS, text, working};
}

static bool has_thread_in(const struct hl_scene *scene, enum hl_motion motion)
{
    HL_EACH(track, scene->tracks)
        if (track->motion == motion)
            return true;
    return false;
}

static struct hl_verdict on_progress(const struct hl_scene *scene)
{
    const char *sign = count_ranks(scene, MOTION(COMMUNICATING)) ? "its MPI calls return"
                                                                 : "its values keep changing";
    hl_numbers waiting = list_ranks(scene, MOTION(IN_MPI));
    char *text = xasprintf("The job is making progress: %s.", sign);

    if (waiting.count)
        text = reconcat(text, text, " ", hl_name_numbered("Rank", &waiting).text,
                        " stayed in one MPI call, though.", nullptr);
    if (has_thread_in(scene, HL_MOTION_SPINNING))
        text = reconcat(text, text, " Some of it is spinning: see below.", nullptr);
    free(waiting.at);
    return (struct hl_verdict){.kind = HL_VERDICT_PROGRESS, .text = text};
}

/* Nothing moves, and no rank is waiting in MPI. */
static struct hl_verdict on_standstill(const struct hl_scene *scene)
{
    const struct hl_scene_rank *spinner = first_rank(scene, MOTION(SPINNING));
    const struct hl_scene_rank *first = spinner ? spinner : &scene->ranks.at[0];
    struct hl_phrase who = name_rank(scene, first), what = describe(scene, first);

    if (spinner)
        return (struct hl_verdict){
            HL_VERDICT_STUCK,
            xasprintf("%s %s: it runs, but gets nowhere.", capitalised(who).text, what.text),
            list_ranks(scene, MOTION(SPINNING))};
    if (count_ranks(scene, MOTION(SILENT)))
        return (struct hl_verdict){
            HL_VERDICT_UNSURE, xstrdup("Nothing that answered is moving, but not everything did."),
            list_ranks(scene, MOTION(SILENT))};
    if (first->lead->typical->napping)
        return about_rank(HL_VERDICT_STUCK, first->number,
                          xasprintf("The job only sleeps: %s %s, and no local variable changes.",
                                    who.text, what.text));
    return about_rank(HL_VERDICT_STUCK, first->number,
                      xasprintf("Nothing is moving: every thread is waiting. %s %s.",
                                capitalised(who).text, what.text));
}

/* A dump of a blocked process has one look; that is enough if others are seen to wait for it. */
static bool was_only_glimpsed(const struct hl_scene *scene)
{
    size_t followed = 0;

    HL_EACH(rank, scene->ranks) {
        if (rank->motion == HL_MOTION_SILENT || rank->lead->looks.count >= HL_FEWEST_LOOKS)
            followed++;
        else if (rank->lead->typical && rank->lead->typical->record->state == HL_FOUND_RUNNING)
            return true;
    }
    return !followed;
}

static struct hl_verdict on_glimpse(const struct hl_scene *scene)
{
    const struct hl_scene_rank *outsider = first_rank(scene, ~MOTION(IN_MPI));
    const struct hl_scene_rank *first = outsider ? outsider : &scene->ranks.at[0];

    return about_rank(
        HL_VERDICT_UNSURE, first->number,
        xasprintf("There were too few looks to tell whether the job is moving. %s %s.",
                  capitalised(name_rank(scene, first)).text, describe(scene, first).text));
}

struct hl_verdict hl_verdict_on(const struct hl_scene *scene)
{
    const struct hl_track *deadlocked = hl_find_deadlock(scene);
    size_t in_mpi = count_ranks(scene, MOTION(IN_MPI));

    HL_EACH(track, scene->tracks)
        if (track->crashed && track->looks.count)
            return on_crash(scene, track);
    if (deadlocked)
        return on_deadlock(scene, deadlocked);
    if (count_ranks(scene, MOTION(COMMUNICATING)))
        return on_progress(scene);
    if (was_only_glimpsed(scene))
        return on_glimpse(scene);
    if (!in_mpi)
        return count_ranks(scene, OWN_WORK) ? on_progress(scene) : on_standstill(scene);
    if (count_ranks(scene, MOTION(SPINNING)))
        return on_culprits(scene, MOTION(SPINNING));
    if (count_ranks(scene, OWN_WORK))
        return on_latecomers(scene);
    if (in_mpi < scene->ranks.count)
        return on_culprits(scene, STANDING);
    return hl_verdict_on_mpi_calls(scene);
}

void hl_verdict_free(struct hl_verdict *verdict)
{
    free(verdict->text);
    free(verdict->suspects.at);
}

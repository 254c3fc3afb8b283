#include "live/scene_view.h"

#include "base/clock.h"
#include "base/figures.h"
#include "live/groups.h"
#include "live/locks.h"
#include "live/places.h"

#include <string.h>

enum {
    INDENT = 2,
    GAP = 3,
    WIDEST_LABEL = 24,
    WIDEST_NAME = 40,
    MOST_FRAMES = 10,
    MOST_GROUPS = 40,
};

/* A busy thread with less of a core than this is sharing it. */
static constexpr double starved_share = 0.75;
static constexpr uint64_t one_dump_ns = 30 * HL_NS_PER_S;

struct view {
    struct hl_terminal *out;
    const struct hl_scene *scene;
    int text_column;
};

static void print_heading(const struct view *view, enum hl_scene_source source)
{
    const struct hl_scene *scene = view->scene;
    struct hl_figure watched = hl_show_seconds((double)scene->watched_ns / HL_NS_PER_S);
    size_t seen = 0;

    HL_EACH(rank, scene->ranks)
        seen += rank->lead != nullptr;
    hl_print(view->out, HL_BOLD, "hotline: %s of %s, ",
             source == HL_SCENE_LIVE ? "live view" : "saved stacks",
             hl_name_program(scene->tracks.at[0].process));
    if (scene->rank_count)
        hl_print(view->out, HL_BOLD, "%zu of %s%s", seen,
                 hl_show_counted(scene->rank_count, "rank").text,
                 source == HL_SCENE_LIVE ? " answered" : "");
    else
        hl_print(view->out, HL_BOLD, "%s", hl_show_counted(scene->tracks.count, "thread").text);
    if (source == HL_SCENE_LIVE) {
        hl_print(view->out, HL_BOLD, ", last %s\n", watched.text);
        return;
    }
    char date[32] = "";
    time_t taken = (time_t)(scene->last_unix_ns / HL_NS_PER_S);
    struct tm local;
    if (localtime_r(&taken, &local))
        strftime(date, sizeof date, "%F %T", &local);
    hl_print(view->out, HL_BOLD, ", taken %s\n", date);
}

static hl_id user_function(const struct hl_model *model, const struct hl_look *look)
{
    return model->lines.at[hl_user_place_of(model, look->stack).line].function;
}

/* How often the group was in the function that its stack shows, or in a library below it. */
static struct hl_phrase describe_progress(const struct hl_scene *scene,
                                          const struct hl_group *group)
{
    const struct hl_model *model = scene->model;
    hl_id shown = user_function(model, group->tracks.at[0]->typical);
    size_t there = 0, in_mpi = 0, all = 0;

    HL_EACH(track, group->tracks)
        HL_EACH_IN(look, scene->looks, (*track)->looks) {
            there += user_function(model, look) == shown;
            in_mpi += look->activity == HL_ACTIVITY_MPI;
            all++;
        }
    if (all < HL_FEWEST_LOOKS)
        return hl_phrase_of("running");
    return hl_phrase_of("making progress: %zu%% of looks in %s%s", 100 * there / all,
                        model->functions.at[shown].short_name,
                        in_mpi ? hl_phrase_of(", %zu%% in MPI", 100 * in_mpi / all).text : "");
}

static struct hl_phrase describe_wait(const struct hl_scene *scene, const struct hl_track *track)
{
    const char *call = hl_name_call(scene->model, track->typical);
    const char *verb = track->typical->record->state == HL_FOUND_BLOCKED ? "blocked" : "waiting";
    char *wait = hl_describe_wait(scene, track);
    struct hl_phrase phrase = hl_phrase_of("%s in %s%s%s", verb, call ? call : "a system call",
                                           wait ? ": " : "", wait ? wait : "");

    free(wait);
    return phrase;
}

static struct hl_phrase describe_group(const struct hl_scene *scene, const struct hl_group *group)
{
    const struct hl_track *track = group->tracks.at[0];

    if (!track->typical)
        return hl_phrase_of("did not answer");
    const char *call = hl_name_call(scene->model, track->typical);
    if (track->crashed)
        return hl_phrase_of("crashed%s%s", call ? " in " : "", call ? call : "");
    if (track->motion == HL_MOTION_SPINNING)
        return hl_phrase_of("spinning in one loop%s", scene->rank_count ? ", no MPI calls" : "");
    return hl_is_progress(track->motion) ? describe_progress(scene, group)
                                         : describe_wait(scene, track);
}

static void print_frames(const struct view *view, const struct hl_stack_frames *frames)
{
    const struct hl_model *model = view->scene->model;
    size_t shown = frames->count > MOST_FRAMES + 1 ? MOST_FRAMES : frames->count;
    int name_width = 0, line_width = 0;

    for (size_t i = 0; i < shown; i++) {
        const char *name = model->functions.at[frames->at[i].function].short_name;
        name_width = HL_MAX(name_width, HL_MIN(hl_text_width(name), WIDEST_NAME));
        line_width =
            HL_MAX(line_width, hl_text_width(hl_name_line(model, frames->at[i].line).text));
    }
    for (size_t i = 0; i < shown; i++) {
        const struct hl_stack_frame *frame = &frames->at[i];
        hl_move_to(view->out, view->text_column);
        hl_print(view->out, HL_PLAIN, "%s   ", model->functions.at[frame->function].short_name);
        hl_move_to(view->out, view->text_column + name_width + GAP);
        hl_print_fitted(view->out, HL_PLAIN, hl_name_line(model, frame->line).text,
                        line_width + GAP, HL_FIT_LEFT);
        hl_print(view->out, HL_CODE, "%s\n", hl_source_text(model, frame->line));
    }
    if (shown < frames->count) {
        hl_move_to(view->out, view->text_column);
        hl_print(view->out, HL_DIM, "and %zu more callers\n", frames->count - shown);
    }
}

static void print_stack(const struct view *view, const struct hl_look *look)
{
    const struct hl_model *model = view->scene->model;
    struct hl_stack_frames frames = {};

    hl_user_frames(model, look->stack, &frames);
    print_frames(view, &frames);
    free(frames.at);
    if (model->stacks.at[look->stack].end != HL_STACK_WHOLE) {
        hl_move_to(view->out, view->text_column);
        hl_print(view->out, HL_DIM, "further callers are unknown\n");
    }
}

static void print_title(const struct view *view, const char *label, const char *text, bool suspect)
{
    hl_end_line(view->out);
    hl_move_to(view->out, INDENT);
    hl_print(view->out, suspect ? HL_HOT : HL_BOLD, "%s   ", label);
    hl_move_to(view->out, view->text_column);
    hl_print_wrapped(view->out, HL_PLAIN, "%s", text);
}

static void print_group(const struct view *view, const struct hl_group *group)
{
    const struct hl_track *track = group->tracks.at[0];
    struct hl_phrase text = describe_group(view->scene, group);

    if (view->scene->ranks.count > 1 && group->tracks.count == 1)
        text = hl_phrase_of("%s (pid %u)", text.text, track->process->record.pid);
    print_title(view, hl_name_group(view->scene, group).text, text.text, group->suspect);
    if (track->typical)
        print_stack(view, track->typical);
}

static void print_silent_ranks(const struct view *view)
{
    HL_EACH(rank, view->scene->ranks)
        if (!rank->lead)
            print_title(view, hl_phrase_of("rank %u", rank->number).text,
                        hl_phrase_of("%s (pid %u)", rank->excuse, rank->pid).text, true);
}

static void print_note(const struct view *view, struct hl_phrase note)
{
    hl_move_to(view->out, INDENT);
    hl_print_wrapped(view->out, HL_DIM, "%s", note.text);
}

static void note_unseen_ranks(const struct view *view, enum hl_scene_source source)
{
    const struct hl_scene *scene = view->scene;

    if (scene->ranks.count >= scene->rank_count)
        return;
    print_note(
        view,
        hl_phrase_of(
            source == HL_SCENE_LIVE
                ? "%s not below this process. For all ranks on this node, give the "
                  "launcher's pid; for many nodes, send it SIGUSR1 and give the "
                  "result folder."
                : "%s not here: only ranks in ENABLED_PROC leave their stacks.",
            scene->rank_count - scene->ranks.count == 1
                ? "1 rank is"
                : hl_phrase_of("%zu ranks are", scene->rank_count - scene->ranks.count).text));
}

static void note_starved_rank(const struct view *view)
{
    const struct hl_scene_rank *worst = nullptr;
    double least = starved_share;

    HL_EACH(rank, view->scene->ranks) {
        bool always_running = rank->lead && rank->lead->looks.count >= HL_FEWEST_LOOKS;
        if (!always_running)
            continue;
        HL_EACH_IN(look, view->scene->looks, rank->lead->looks)
            always_running &= look->record->state == HL_FOUND_RUNNING;
        if (always_running && hl_cpu_share(view->scene, rank->lead) < least) {
            least = hl_cpu_share(view->scene, rank->lead);
            worst = rank;
        }
    }
    if (worst && view->scene->rank_count)
        print_note(view, hl_phrase_of("Cores are shared: rank %u was on one for only %.0f%% of "
                                      "this time.",
                                      worst->number, 100 * least));
}

static void note_missing_lines(const struct view *view)
{
    HL_EACH(module, view->scene->model->modules)
        if (module->flags & HL_MODULE_EXECUTABLE && hl_symbols_advice(module->symbols))
            print_note(view, hl_phrase_of("%s", hl_symbols_advice(module->symbols)));
}

static void note_debugger(const struct view *view, const struct hl_verdict *verdict,
                          enum hl_scene_source source)
{
    if (verdict->kind != HL_VERDICT_STUCK && verdict->kind != HL_VERDICT_HELD_UP)
        return;
    const struct hl_scene_rank *chosen =
        verdict->suspects.count ? hl_rank_numbered(view->scene, verdict->suspects.at[0])
                                : &view->scene->ranks.at[0];
    const char *host = source == HL_SCENE_SAVED && chosen->lead
                           ? chosen->lead->process->notes[HL_NOTE_HOST].at
                           : nullptr;
    print_note(view, hl_phrase_of("To look at variables%s%s: gdb -p %u", host ? ", on " : "",
                                  host ? host : "",
                                  chosen->lead ? chosen->lead->process->record.pid : chosen->pid));
}

static void print_notes(const struct view *view, const struct hl_verdict *verdict,
                        enum hl_scene_source source)
{
    const struct hl_scene *scene = view->scene;
    size_t idle = 0;

    HL_EACH(track, scene->tracks)
        idle += track->motion == HL_MOTION_IDLE;
    hl_end_line(view->out);
    if (idle)
        print_note(view, hl_phrase_of("Not shown: %s of libraries.",
                                      hl_show_counted(idle, "idle thread").text));
    if (source == HL_SCENE_SAVED && scene->last_unix_ns - scene->first_unix_ns > one_dump_ns)
        print_note(view, hl_phrase_of(
                             "These stacks are not from one moment: the oldest is %s older.",
                             hl_show_seconds((double)(scene->last_unix_ns - scene->first_unix_ns) /
                                             HL_NS_PER_S)
                                 .text));
    note_unseen_ranks(view, source);
    note_starved_rank(view);
    note_missing_lines(view);
    note_debugger(view, verdict, source);
}

void hl_print_scene(struct hl_terminal *out, const struct hl_scene *scene,
                    const struct hl_verdict *verdict, enum hl_scene_source source)
{
    hl_groups groups = hl_groups_in(scene, verdict);
    size_t shown = HL_MIN(groups.count, MOST_GROUPS);
    int label_width = 0;

    for (size_t i = 0; i < shown; i++)
        label_width = HL_MAX(label_width, (int)strlen(hl_name_group(scene, &groups.at[i]).text));
    struct view view = {out, scene, INDENT + HL_MIN(label_width, WIDEST_LABEL) + GAP};

    print_heading(&view, source);
    hl_end_line(out);
    hl_move_to(out, INDENT);
    hl_print_wrapped(out, verdict->kind >= HL_VERDICT_STUCK ? HL_HOT : HL_PLAIN, "%s",
                     verdict->text);
    print_silent_ranks(&view);
    for (size_t i = 0; i < shown; i++)
        print_group(&view, &groups.at[i]);
    if (shown < groups.count)
        print_title(&view, "...", hl_phrase_of("and %zu more places", groups.count - shown).text,
                    false);
    print_notes(&view, verdict, source);
    hl_groups_free(&groups);
}

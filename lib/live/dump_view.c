#include "live/dump_view.h"

#include "live/locks.h"
#include "live/phrases.h"
#include "live/places.h"

/* Of a deeper stack, the middle is left out. */
enum { INNER_FRAMES = 48, OUTER_FRAMES = 16, FEWEST_REPEATS = 4 };

struct dump {
    struct hl_terminal *out;
    const struct hl_scene *scene;
    const struct hl_track *track;
};

static void start_line(const struct dump *dump)
{
    hl_print(dump->out, HL_PLAIN, HL_DUMP_TAG, dump->track->process->record.rank,
             dump->track->thread->number);
}

static void print_remark(const struct dump *dump, struct hl_phrase remark)
{
    start_line(dump);
    hl_print(dump->out, HL_PLAIN, "%s\n", remark.text);
}

static void print_frame(const struct dump *dump, const struct hl_stack_frame *frame, size_t depth)
{
    const struct hl_model *model = dump->scene->model;
    const struct hl_site *site = &model->sites.at[frame->site];
    const struct hl_model_function *function = &model->functions.at[frame->function];
    struct hl_phrase line = hl_name_line(model, frame->line);

    start_line(dump);
    hl_print(dump->out, HL_PLAIN, "  #%zu %.400s%s%s", depth,
             function->named ? function->name : "??", *line.text ? " at " : "", line.text);
    if (frame->inlined)
        hl_print(dump->out, HL_PLAIN, " (inlined)\n");
    else
        hl_print(dump->out, HL_PLAIN, " (%s+0x%lx)\n", model->modules.at[site->module].name,
                 (unsigned long)site->address);
}

static size_t repeats_after(const struct hl_stack_frames *frames, size_t depth)
{
    size_t repeats = 0;

    while (depth + repeats + 1 < frames->count &&
           frames->at[depth + repeats + 1].line == frames->at[depth].line)
        repeats++;
    return repeats;
}

static void print_frames(const struct dump *dump, const struct hl_stack_frames *frames)
{
    size_t printed = 0;

    for (size_t depth = 0; depth < frames->count; depth++) {
        if (printed++ == INNER_FRAMES && frames->count - depth > OUTER_FRAMES) {
            print_remark(dump, hl_phrase_of("  ... %zu frames left out",
                                            frames->count - OUTER_FRAMES - depth));
            depth = frames->count - OUTER_FRAMES;
        }
        print_frame(dump, &frames->at[depth], depth);
        size_t repeats = repeats_after(frames, depth);
        if (repeats >= FEWEST_REPEATS) {
            print_remark(dump, hl_phrase_of("  ... the same %zu more times", repeats));
            depth += repeats;
        }
    }
}

static void print_summary(const struct dump *dump, const struct hl_look *look)
{
    const struct hl_model *model = dump->scene->model;
    /* A library's own thread has no line of the user's that made the call. */
    const char *call =
        hl_user_place_of(model, look->stack).found ? hl_name_call(model, look) : nullptr;
    char *wait = hl_describe_wait(dump->scene, dump->track);
    const char *state = dump->track->crashed                      ? "crashed"
                        : look->record->state == HL_FOUND_BLOCKED ? "blocked"
                                                                  : "running";

    print_remark(dump, hl_phrase_of("%s in %s%s%s%s%s", state, call ? call : "",
                                    call ? ", called from " : "", hl_name_place(model, look).text,
                                    wait ? "; " : "", wait ? wait : ""));
    free(wait);
    if (!dump->track->crashed)
        return;
    const char *source = hl_source_text(model, hl_user_place_of(model, look->stack).line);
    if (*source)
        print_remark(dump, hl_phrase_of("  | %s", source));
}

static void print_track(const struct dump *dump)
{
    const struct hl_model *model = dump->scene->model;
    const struct hl_look *look = dump->track->typical;
    struct hl_stack_frames frames = {};

    if (!look) {
        print_remark(dump, hl_phrase_of("did not answer, so it has no stack"));
        return;
    }
    print_summary(dump, look);
    hl_stack_frames(model, look->stack, &frames);
    if (model->stacks.at[look->stack].end == HL_STACK_WHOLE)
        hl_drop_startup_frames(model, &frames);
    print_frames(dump, &frames);
    free(frames.at);
    if (model->stacks.at[look->stack].end != HL_STACK_WHOLE)
        print_remark(dump, hl_phrase_of("  ... further callers are unknown"));
}

void hl_print_dump(struct hl_terminal *out, const struct hl_scene *scene)
{
    HL_EACH(track, scene->tracks)
        if (track->crashed)
            print_track(&(struct dump){out, scene, track});
    HL_EACH(track, scene->tracks)
        if (!track->crashed)
            print_track(&(struct dump){out, scene, track});
}

#include "runtime/dump/saved.h"

#include "runtime/errand.h"
#include "runtime/message.h"
#include "runtime/output/files.h"
#include "runtime/output/names.h"
#include "runtime/process.h"
#include "runtime/sys.h"
#include "settings/pattern.h"

#include <string.h>

enum { NO_TIMER = -1 };

static struct hl_snapshot followed;
static struct hl_position_record *promise; /* the one that says that more looks will follow */
static int timer = NO_TIMER;
static char saved_path[PATH_MAX];

static long write_image(long fd, const void *image)
{
    return hl_image_write(image, fd);
}

static long write_file(void *image)
{
    struct hl_names names;
    char text[PATH_MAX];
    struct hl_buffer path = HL_BUFFER(text);
    bool has_plain_name = hl_process.is_mpi || !hl_process.is_descendant;

    if (!hl_process.is_sampled || !hl_find_own_names(&names))
        hl_names_of_choice(has_plain_name ? 0 : 1, &names);
    hl_sibling_path(names.text, HL_DUMP_SUFFIX, &path);
    long result = hl_replace_file(text, write_image, image);
    if (result < 0) {
        hl_warn_about_output("cannot write %s: %s", text, hl_cause_of(result));
        return result;
    }
    /* MPI_Init may have changed our name since the last dump. */
    if (*saved_path && strcmp(saved_path, text) != 0)
        hl_remove(saved_path);
    memcpy(saved_path, text, path.length + 1);
    return 0;
}

void hl_save_stacks(const struct hl_snapshot *snapshot)
{
    hl_errand(write_file, (void *)&snapshot->image);
}

static void cancel_timer(void)
{
    if (timer != NO_TIMER)
        HL_SYS(timer_delete, timer);
    timer = NO_TIMER;
}

static int running_thread(const struct hl_snapshot *snapshot)
{
    HL_EACH_MEMBER(member, snapshot) {
        const struct hl_position_record *position = hl_position_of(snapshot, member);
        if (position && position->state == HL_FOUND_RUNNING)
            return member->tid;
    }
    return 0;
}

/* Only a running thread is interrupted again: the others' sleeps would be cut short. */
static bool plan_next_look(void)
{
    struct sigevent event = {.sigev_signo = SIGPROF, .sigev_notify = SIGEV_THREAD_ID};
    struct itimerspec once = {.it_value = hl_timespec_of(HL_LOOK_INTERVAL_NS)};
    uint64_t request = hl_make_request(HL_REQUEST_NEXT_LOOK, 0);

    memcpy(&event.sigev_value, &request, sizeof request);
    event._sigev_un._tid = running_thread(&followed);
    cancel_timer();
    return followed.look_count < HL_SAVED_LOOKS && event._sigev_un._tid &&
           HL_SYS(timer_create, CLOCK_MONOTONIC, &event, &timer) == 0 &&
           HL_SYS(timer_settime, timer, 0, &once, NULL) == 0;
}

static void keep_promise(void)
{
    cancel_timer();
    promise->flags &= ~HL_POSITION_MORE_LOOKS;
    promise = NULL;
    hl_save_stacks(&followed);
    hl_snapshot_close(&followed);
}

void hl_save_first_look(struct hl_snapshot *snapshot)
{
    cancel_timer();
    hl_snapshot_close(&followed);
    promise = running_thread(snapshot) ? hl_position_of(snapshot, snapshot->self) : NULL;
    if (promise)
        promise->flags |= HL_POSITION_MORE_LOOKS;
    hl_save_stacks(snapshot);
}

void hl_follow_up(struct hl_snapshot *snapshot)
{
    if (!promise)
        return;
    followed = *snapshot;
    *snapshot = (struct hl_snapshot){0};
    if (!plan_next_look())
        keep_promise();
}

void hl_take_next_look(const ucontext_t *context, uint64_t patience_ns)
{
    if (promise && !(hl_snapshot_look(&followed, context, patience_ns) && plan_next_look()))
        keep_promise();
}

/* Another thread of the parent may have been changing the snapshot, so it is only let go of. */
void hl_saved_stacks_after_fork(void)
{
    followed = (struct hl_snapshot){0};
    promise = NULL;
    timer = NO_TIMER;
    *saved_path = '\0';
}

#include "runtime/dump/snapshot.h"

#include "base/clock.h"
#include "runtime/dump/positions.h"
#include "runtime/dump/roll_call.h"
#include "runtime/dump/tasks.h"
#include "runtime/errand.h"
#include "runtime/record/describe.h"
#include "runtime/sys.h"
#include "runtime/threads.h"

/* Only what is used takes memory, but a job may have little address space left. */
enum { ROOMY_CAPACITY = 32 << 20, TIGHT_CAPACITY = 256 << 10 };

/* Room for threads that the runtime did not see being made. */
enum { MOST_STRANGERS = 1024 };

/* Finds threads by id: an open hash table, and a list of the ids. */
struct register_of_threads {
    size_t capacity, count;
    int *tids;
    struct entry {
        int tid;
        const struct hl_thread *thread;
    } *entries; /* twice the capacity */
};

struct look {
    struct hl_snapshot *snapshot;
    struct register_of_threads threads;
    int own_tid;
    uint64_t patience_ns, own_io_bytes;
};

bool hl_snapshot_open(struct hl_snapshot *snapshot)
{
    *snapshot = (struct hl_snapshot){0};
    return hl_open_described_image(&snapshot->image, ROOMY_CAPACITY) ||
           hl_open_described_image(&snapshot->image, TIGHT_CAPACITY);
}

static void drop_members(struct hl_snapshot *snapshot)
{
    if (snapshot->members && !snapshot->is_abandoned)
        hl_unmap_memory(snapshot->members, snapshot->member_capacity * sizeof *snapshot->members);
    snapshot->members = snapshot->self = NULL;
    snapshot->member_count = 0;
}

void hl_snapshot_close(struct hl_snapshot *snapshot)
{
    drop_members(snapshot);
    if (!snapshot->is_abandoned)
        hl_image_close(&snapshot->image);
}

static size_t register_size(size_t capacity)
{
    return capacity * (2 * sizeof(struct entry) + sizeof(int));
}

static struct entry *entry_for(const struct register_of_threads *threads, int tid)
{
    size_t i = (size_t)tid % (2 * threads->capacity);

    while (threads->entries[i].tid && threads->entries[i].tid != tid)
        i = (i + 1) % (2 * threads->capacity);
    return &threads->entries[i];
}

static bool open_register(struct register_of_threads *threads)
{
    *threads = (struct register_of_threads){.capacity = MOST_STRANGERS};
    for (struct hl_thread *thread = NULL; (thread = hl_next_thread(thread));)
        threads->capacity++;
    threads->entries = hl_map_memory(register_size(threads->capacity));
    if (!threads->entries)
        return false;
    threads->tids = (int *)(threads->entries + 2 * threads->capacity);
    for (struct hl_thread *thread = NULL;
         (thread = hl_next_thread(thread)) && threads->count < threads->capacity;) {
        struct entry known = {thread->tid, thread};
        *entry_for(threads, known.tid) = known;
        threads->tids[threads->count++] = known.tid;
    }
    return true;
}

static void add_member(struct hl_snapshot *snapshot, int tid, const struct hl_thread *known,
                       uint32_t number)
{
    struct hl_thread_record record = {.tag = hl_make_tag(HL_RECORD_THREAD, sizeof record),
                                      .process = HL_PROCESS_REF,
                                      .number = number,
                                      .tid = (uint32_t)tid};

    hl_read_task_name(tid, record.name, sizeof record.name);
    hl_ref thread =
        hl_image_intern(&snapshot->image, &record, sizeof record, snapshot->image.capacity);
    if (thread)
        snapshot->members[snapshot->member_count++] =
            (struct hl_member){.tid = tid, .thread = thread, .known = known};
}

/* /proc also has the threads that the runtime does not know; without it, the known ones must do. */
static void enrol_threads(struct look *look)
{
    struct hl_snapshot *snapshot = look->snapshot;
    struct register_of_threads *threads = &look->threads;
    size_t listed = hl_list_tasks(threads->tids, threads->capacity);
    uint32_t next_number = hl_thread_count();
    int errand_tid = (int)HL_SYS(gettid, 0);

    for (size_t i = 0; i < (listed ? listed : threads->count); i++) {
        int tid = threads->tids[i];
        const struct hl_thread *known = entry_for(threads, tid)->thread;
        if (tid != errand_tid || tid == look->own_tid)
            add_member(snapshot, tid, known, known ? known->number : next_number++);
    }
}

/* One errand does it all, as among many busy threads each new one waits long for a core. */
static long look_at_others(void *argument)
{
    struct look *look = argument;
    struct hl_snapshot *snapshot = look->snapshot;

    enrol_threads(look);
    HL_EACH_MEMBER(member, snapshot) {
        if (member->tid == look->own_tid)
            snapshot->self = member;
        else if (!hl_note_blocked_position(snapshot, member))
            member->is_called = !hl_task_has_ended(member->tid);
    }
    hl_call_roll(snapshot, look->patience_ns);
    HL_EACH_MEMBER(member, snapshot) {
        /* A thread that blocks SIGPROF can still be found while it sleeps. */
        if (member->is_called && !member->position && !hl_task_has_ended(member->tid) &&
            !hl_note_blocked_position(snapshot, member))
            hl_note_silence(snapshot, member);
        if (member->position)
            hl_position_of(snapshot, member)->io_bytes = hl_task_io_bytes(member->tid);
    }
    look->own_io_bytes = hl_task_io_bytes(look->own_tid);
    return 0;
}

bool hl_snapshot_look(struct hl_snapshot *snapshot, const ucontext_t *context, uint64_t patience_ns)
{
    struct look look = {
        .snapshot = snapshot, .own_tid = (int)HL_SYS(gettid, 0), .patience_ns = patience_ns};

    drop_members(snapshot);
    if (!open_register(&look.threads))
        return false;
    snapshot->look_unix_ns = hl_clock_ns(CLOCK_REALTIME);
    snapshot->member_capacity = look.threads.capacity;
    snapshot->members = hl_map_memory(snapshot->member_capacity * sizeof *snapshot->members);
    if (snapshot->members)
        hl_errand(look_at_others, &look);
    hl_unmap_memory(look.threads.entries, register_size(look.threads.capacity));
    if (snapshot->self)
        hl_note_own_position(snapshot, snapshot->self, context);
    if (!snapshot->self || !snapshot->self->position)
        return false;
    hl_position_of(snapshot, snapshot->self)->io_bytes = look.own_io_bytes;
    snapshot->look_count++;
    return true;
}

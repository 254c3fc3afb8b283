#include "runtime/record/thread_records.h"

#include "base/buffer.h"
#include "runtime/process.h"
#include "runtime/record/describe.h"
#include "runtime/sys.h"

#include <string.h>
#include <sys/prctl.h>

enum { EAGER_RECORDS = 1024, MOST_RECORDS = 8192 };

static atomic_uint record_count;

void hl_thread_records_reset(void)
{
    record_count = 0;
}

static struct hl_thread_record *record_at(hl_ref ref)
{
    return hl_image_at(&hl_profile.image, ref);
}

static hl_ref pooled_record(void)
{
    struct hl_thread_record key = {hl_make_tag(HL_RECORD_THREAD, sizeof key), HL_PROCESS_REF,
                                   .number = HL_POOLED_THREADS};

    return hl_image_intern(&hl_profile.image, &key, offsetof(struct hl_thread_record, started_at),
                           HL_PROFILE_CAPACITY);
}

/* NULL if the thread has no record to itself. */
static struct hl_thread_record *own_record(const struct hl_thread *thread)
{
    hl_ref ref = thread->timeline.thread;

    return ref && record_at(ref)->number != HL_POOLED_THREADS ? record_at(ref) : NULL;
}

hl_ref hl_thread_record_of(struct hl_thread *thread)
{
    if (thread->timeline.thread)
        return thread->timeline.thread;
    struct hl_thread_record record = {hl_make_tag(HL_RECORD_THREAD, sizeof record), HL_PROCESS_REF,
                                      thread->number, (uint32_t)thread->tid,
                                      .started_at = thread->started_at};
    bool is_pooled = record_count >= MOST_RECORDS;
    record_count += !is_pooled;
    thread->timeline.is_complete = is_pooled;
    thread->timeline.thread =
        is_pooled ? pooled_record() : hl_image_append(&hl_profile.image, &record, sizeof record);
    return thread->timeline.thread;
}

void hl_begin_thread_record(struct hl_thread *self)
{
    bool counts_events = hl_profile.process->flags & HL_PROCESS_EVENTS;

    self->timeline =
        (struct hl_timeline){.counts_type = HL_RECORD_COUNT, .unit = counts_events ? 1 : 1000};
    self->last_stack.depth = 0;
    self->is_named = false;
    self->started_at = self->number ? hl_now() : 0;
    /* The main thread's clock has run since before the exec. */
    self->recorded_cpu_ns = self->number ? 0 : hl_thread_cpu_ns(self->tid);
    hl_profile.process->thread_count = hl_thread_count();
    if (self->number < EAGER_RECORDS)
        hl_thread_record_of(self);
}

void hl_advance_thread_record(struct hl_thread *self, uint64_t cpu_ns)
{
    hl_ref ref = self->timeline.thread ? self->timeline.thread : pooled_record();

    self->recorded_cpu_ns += cpu_ns;
    if (ref)
        hl_count(&record_at(ref)->cpu_ns, cpu_ns);
}

static void catch_up(struct hl_thread *thread)
{
    uint64_t cpu_ns = hl_thread_cpu_ns(thread->tid), recorded = thread->recorded_cpu_ns;

    if (cpu_ns > recorded)
        hl_advance_thread_record(thread, cpu_ns - recorded);
}

static void set_name(struct hl_thread_record *record, const char *name)
{
    char padded[HL_THREAD_NAME_SIZE] = "";

    hl_print_to(padded, sizeof padded, "%s", name);
    memcpy(record->name, padded, sizeof padded);
}

void hl_update_thread_record(struct hl_thread *self)
{
    struct hl_thread_record *record = own_record(self);
    char name[HL_THREAD_NAME_SIZE] = "";

    catch_up(self);
    if (record && !self->is_named && HL_SYS(prctl, PR_GET_NAME, name) == 0)
        memcpy(record->name, name, sizeof name);
}

void hl_end_thread_record(struct hl_thread *self)
{
    struct hl_thread_record *record = own_record(self);

    hl_update_thread_record(self);
    if (record)
        record->ended_at = hl_now();
}

void hl_update_all_thread_records(void)
{
    hl_profile.process->thread_count = hl_thread_count();
    for (struct hl_thread *thread = NULL; (thread = hl_next_thread(thread));) {
        struct hl_thread_record *record = own_record(thread);
        char path[64], name[HL_THREAD_NAME_SIZE];
        catch_up(thread);
        hl_print_to(path, sizeof path, "/proc/self/task/%d/comm", thread->tid);
        long size = record && !thread->is_named ? hl_read_start_of(path, name, sizeof name) : 0;
        if (size > 0) {
            name[size - 1] = '\0';
            set_name(record, name);
        }
    }
}

void hl_name_thread(struct hl_thread *self, const char *name)
{
    hl_thread_record_of(self);
    struct hl_thread_record *record = own_record(self);

    self->is_named = true;
    if (record)
        set_name(record, name);
}

#include "runtime/record/profile.h"

#include "runtime/process.h"
#include "runtime/record/describe.h"
#include "runtime/sys.h"

#include <sys/resource.h>

struct hl_profile hl_profile;

static struct rusage usage_at_start, excluded_usage;

bool hl_profile_open(void)
{
    HL_SYS(getrusage, RUSAGE_SELF, &usage_at_start);
    excluded_usage = (struct rusage){0};
    hl_profile.process = hl_open_described_image(&hl_profile.image, HL_PROFILE_CAPACITY);
    return hl_profile.process;
}

void hl_profile_forget(void)
{
    hl_profile.process = NULL;
    hl_profile.has_samples = false;
    hl_image_close(&hl_profile.image);
}

static hl_ref find_count(const struct hl_timeline *of, hl_ref frame, hl_ref region,
                         size_t size_limit)
{
    struct hl_count_record key = {.tag = hl_make_tag(of->counts_type, sizeof key),
                                  .thread = of->thread,
                                  .frame = frame,
                                  .region = region};

    if (!frame || !of->thread)
        return 0;
    return hl_image_intern(&hl_profile.image, &key, offsetof(struct hl_count_record, hits),
                           size_limit);
}

static hl_ref find_coarse_count(const struct hl_timeline *of, hl_place place, hl_ref region,
                                size_t size_limit)
{
    hl_ref frame = hl_add_frame(&hl_profile.image, HL_STACK_COARSENED, place, size_limit);

    return find_count(of, frame, region, size_limit);
}

void hl_profile_add(struct hl_timeline *timeline, const struct hl_stack *stack,
                    struct hl_last_stack *last, hl_ref region, const struct hl_sample *sample)
{
    hl_ref frame = hl_add_stack(&hl_profile.image, stack, last, HL_LIMIT_STACKS);
    hl_ref ref = find_count(timeline, frame, region, HL_LIMIT_STACKS);

    if (!ref)
        ref = find_coarse_count(timeline, stack->places[0], region, HL_LIMIT_PLACES);
    if (!ref)
        ref = find_coarse_count(timeline, 0, 0, HL_PROFILE_CAPACITY);
    if (!ref) {
        hl_count(&hl_profile.process->lost_hits, 1);
        return;
    }
    struct hl_count_record *count = hl_image_at(&hl_profile.image, ref);
    hl_count(&count->hits, 1);
    hl_count(&count->weight, sample->weight);
    hl_profile.process->elapsed_ns = sample->at;
    if (!atomic_load_explicit(&hl_profile.has_samples, memory_order_relaxed))
        hl_profile.has_samples = true;
    hl_timeline_add(timeline, &hl_profile.image, ref, sample, HL_LIMIT_TIMELINES);
}

static uint64_t nanoseconds_between(struct timeval from, struct timeval to)
{
    return (uint64_t)((to.tv_sec - from.tv_sec) * 1000000 + (to.tv_usec - from.tv_usec)) * 1000;
}

void hl_profile_update_usage(void)
{
    struct hl_process_record *process = hl_profile.process;
    struct rusage usage = excluded_usage;

    HL_SYS(getrusage, RUSAGE_SELF, &usage);
    process->elapsed_ns = hl_now();
    process->user_ns = nanoseconds_between(excluded_usage.ru_utime, usage.ru_utime);
    process->system_ns = nanoseconds_between(excluded_usage.ru_stime, usage.ru_stime);
    process->peak_rss_bytes = (uint64_t)usage.ru_maxrss * 1024;
}

void hl_profile_exclude_earlier_time(void)
{
    excluded_usage = usage_at_start;
}

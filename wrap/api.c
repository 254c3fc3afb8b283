/* The other side of include/hotline.h. */
#include "hotline.h"
#include "runtime/record/thread_records.h"
#include "runtime/sampling/pause.h"
#include "runtime/signals/handlers.h"
#include "wrap/wrap.h"

static void pause_sampling(void)
{
    hl_set_paused(true);
}

static void resume_sampling(void)
{
    hl_set_paused(false);
}

static void dump_from(void *context)
{
    hl_dump_stacks(context);
}

static void dump_on_request(void)
{
    ucontext_t context;

    if (hl_process.is_enabled && hl_is_our_process() && getcontext(&context) == 0)
        hl_run_quietly(dump_from, &context);
}

static void name_thread(const char *name)
{
    if (name && hl_self && hl_self->is_sampled)
        hl_name_thread(hl_self, name);
}

WRAP(long, fpathconf, (int fd, int question))
{
    static const struct hotline_calls_ calls = {pause_sampling, resume_sampling, hl_region_begin,
                                                hl_region_end,  dump_on_request, name_thread};

    if (fd == -1 && question == HOTLINE_QUESTION_ && hl_is_active())
        return (long)&calls;
    return REAL(fpathconf)(fd, question);
}

#include "runtime/sampling/pause.h"

#include "runtime/process.h"
#include "runtime/record/profile.h"

static atomic_bool is_paused_by_program;
static uint64_t first_start_ns, opens_at, closes_at;

static uint64_t less(uint64_t time, uint64_t passed)
{
    return time > passed ? time - passed : 0;
}

void hl_pause_start(void)
{
    const struct hl_settings *settings = &hl_process.settings;

    if (!first_start_ns) {
        first_start_ns = hl_process.start_monotonic_ns;
        is_paused_by_program |= settings->start_paused;
    }
    uint64_t passed = hl_process.start_monotonic_ns - first_start_ns;
    opens_at = less(settings->delay_ns, passed);
    closes_at = settings->duration_ns ? less(settings->delay_ns + settings->duration_ns, passed)
                                      : UINT64_MAX;
    if (is_paused_by_program || opens_at || settings->duration_ns)
        hl_profile_set_flag(HL_PROCESS_PAUSED);
}

void hl_set_paused(bool is_paused)
{
    is_paused_by_program = is_paused;
    if (is_paused && hl_profile.process && !(hl_profile.process->flags & HL_PROCESS_PAUSED))
        hl_profile_set_flag(HL_PROCESS_PAUSED);
}

bool hl_is_paused(uint64_t now)
{
    return is_paused_by_program || now < opens_at || now >= closes_at;
}

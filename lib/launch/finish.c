#include "launch/finish.h"

#include "base/clock.h"
#include "base/map.h"
#include "format/part.h"
#include "launch/names.h"
#include "launch/program.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* For ranks that are about to end too, and for ranks that have not started yet. */
static constexpr uint64_t ending_patience_ns = HL_NS_PER_S / 2;
static constexpr uint64_t starting_patience_ns = 5 * HL_NS_PER_S;

struct patience {
    uint64_t deadline_ns, nap_ns;
};

static struct patience patience_of(uint64_t length_ns)
{
    return (struct patience){hl_monotonic_ns() + length_ns, HL_NS_PER_MS};
}

/* Returns false once the patience has run out. Naps grow, as each look may ask a file server. */
static bool nap(struct patience *patience)
{
    if (hl_monotonic_ns() >= patience->deadline_ns)
        return false;
    usleep((useconds_t)(patience->nap_ns / HL_NS_PER_US));
    patience->nap_ns = HL_MIN(2 * patience->nap_ns, 100 * HL_NS_PER_MS);
    return true;
}

static void explain_no_profile(const struct hl_run *run)
{
    const struct hl_settings *settings = &run->request->settings;
    const char *why = hl_why_not_preloadable(run->program);

    if (why)
        hl_say("no profile: %s %s", run->program, why);
    else if (!settings->sampling)
        hl_say("no profile: ENABLE_PROF turns sampling off");
    else if (hl_is_launcher(run->program, settings->skip))
        hl_say("no profile: %s counts as a launcher, and started no program that was sampled; to "
               "sample it, give --skip=none",
               run->program);
    else if (!hl_word_is(hl_word_of(settings->ranks), "all"))
        hl_say("no profile arrived from the ranks %s", settings->ranks);
    else
        hl_say("no profile arrived: %s did not start, ended before its first sample, lost "
               "LD_PRELOAD on the way, or could not write to %s",
               run->program, run->folder.path);
}

struct attendance {
    uint32_t arrived, expected; /* ranks */
    bool uses_mpi;
};

static struct attendance take_attendance(const struct hl_run *run, const hl_run_profiles *profiles)
{
    struct attendance attendance = {};
    uint32_t rank_count = run->job.rank_count;
    struct hl_map ranks = {}; /* a process that held a rank's name before it still has the flag */

    HL_EACH(profile, *profiles) {
        if (profile->process.flags & HL_PROCESS_PRIMARY)
            *hl_map_slot(&ranks, profile->process.rank, 0) = 0;
        attendance.uses_mpi |= (profile->process.flags & HL_PROCESS_MPI) != 0;
        rank_count = HL_MAX(rank_count, profile->process.rank_count);
    }
    attendance.arrived = ranks.count;
    hl_map_free(&ranks);
    for (uint32_t rank = 0; rank < HL_MIN(rank_count, (uint32_t)HL_MAX_RANKS); rank++)
        attendance.expected += hl_ranks_contain(run->request->settings.ranks, rank);
    return attendance;
}

/* The summary names the missing ranks; this adds what only `hotline run` can tell. */
static void explain_missing_ranks(const struct hl_run *run, const hl_run_profiles *profiles)
{
    struct attendance attendance = take_attendance(run, profiles);

    if (attendance.arrived < attendance.expected)
        hl_say("profiles arrived from only %u of %u ranks; %s", attendance.arrived,
               attendance.expected,
               run->job.is_rank ? "each needs a `hotline run`, and all need the same folder (-o)"
                                : "the others did not start, cannot see the folder, or lost "
                                  "LD_PRELOAD (then put `hotline run` before the program)");
}

static void report(const struct hl_run *run, bool over, bool wants_summary)
{
    struct hl_run_result result = {&run->folder, hl_find_run_profiles(run->folder.path), over,
                                   wants_summary};

    if (result.profiles.count) {
        if (wants_summary)
            explain_missing_ranks(run, &result.profiles);
        run->request->report(&result, run->request->context);
    } else {
        if (wants_summary && run->started)
            explain_no_profile(run);
        if (over)
            hl_folder_discard(&run->folder);
    }
    hl_run_profiles_free(&result.profiles);
}

void hl_finish_alone(const struct hl_run *run)
{
    report(run, true, true);
}

/* Ending without MPI_Finalize is a failure too, to a launcher. */
static bool has_failed(const struct hl_run *run, int wait_status)
{
    char *path = hl_profile_of_rank(run->folder.path, run->job.rank);
    uint32_t flags = hl_peek_at_profile(path).flags;

    free(path);
    return wait_status != 0 || (flags & HL_PROCESS_MPI && !(flags & HL_PROCESS_FINALIZED));
}

/* MPI_Init returns only when every rank has started: any that is missing then stays so. */
static bool expects_more_ranks(const struct hl_run *run)
{
    hl_run_profiles profiles = hl_find_run_profiles(run->folder.path);
    struct attendance attendance = take_attendance(run, &profiles);

    hl_run_profiles_free(&profiles);
    return !attendance.uses_mpi && attendance.arrived < attendance.expected;
}

static bool is_told_to_end(void)
{
    sigset_t pending;

    sigpending(&pending);
    return sigismember(&pending, SIGTERM) || sigismember(&pending, SIGINT);
}

/* Returns false if the report is another rank's task: one that still runs, or has made it. */
static bool wait_for_late_ranks(const struct hl_run *run, uint64_t reports)
{
    for (struct patience patience = patience_of(starting_patience_ns);;) {
        if (hl_folder_has_others(&run->folder) || hl_folder_report_count(&run->folder) != reports)
            return false;
        if (reports || !expects_more_ranks(run) || is_told_to_end() || !nap(&patience))
            return true;
    }
}

static void finish_as_rank(const struct hl_run *run, bool failed)
{
    const struct hl_folder *folder = &run->folder;
    uint64_t reports = hl_folder_report_count(folder);
    struct patience patience = patience_of(ending_patience_ns);

    hl_folder_leave(folder);
    if (!failed && !wait_for_late_ranks(run, reports))
        return;
    while (failed && hl_folder_has_others(folder) && nap(&patience))
        continue;
    hl_folder_await_turn(folder);
    bool over = !hl_folder_has_others(folder);
    if (hl_folder_report_count(folder) != reports || (reports && !over))
        return;
    /* If the job went on after an early summary, that summary is out of date. */
    report(run, over, !reports || !failed);
    hl_folder_count_report(folder);
}

void hl_finish_as_rank(const struct hl_run *run, int wait_status)
{
    finish_as_rank(run, has_failed(run, wait_status));
}

static void deputise(int line, void *run)
{
    char byte;

    /* Launchers kill a rank's process group. */
    setsid();
    if (TEMP_FAILURE_RETRY(read(line, &byte, 1)) == 0)
        finish_as_rank(run, true);
}

struct hl_helper hl_start_deputy(struct hl_run *run)
{
    return hl_helper_start("hl-deputy", deputise, run);
}

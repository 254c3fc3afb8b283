#include "launch/run.h"

#include "base/clock.h"
#include "launch/child.h"
#include "launch/environment.h"
#include "launch/events.h"
#include "launch/finish.h"
#include "launch/program.h"
#include "live/processes.h"
#include "live/watcher.h"
#include "settings/ancestry.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

/* Otherwise a file that this process opens would take the place of a closed stderr. */
static void fill_standard_descriptors(void)
{
    int descriptor;

    while ((descriptor = open("/dev/null", O_RDWR | O_CLOEXEC)) >= 0 && descriptor <= STDERR_FILENO)
        continue;
    if (descriptor >= 0)
        close(descriptor);
}

/* The job whose ranks share this run's folder. Its id is the run's. */
static struct hl_job shared_job(char **command)
{
    struct hl_job job = hl_job_of(environ);

    /* An interactive shell in an allocation may have a rank's variables. */
    job.is_rank &= job.rank_count != 1 && !hl_starts_ranks(command[0]);
    if (job.is_rank && !job.id)
        job.id = hl_ancestry_of(getpid()).run_id;
    if (job.is_rank)
        job.id = hl_hash_id(job.id, &job.rank_count, sizeof job.rank_count);
    else if (getentropy(&job.id, sizeof job.id) != 0)
        job.id = hl_clock_ns(CLOCK_REALTIME);
    return job;
}

/* A launcher gives each rank a process group of its own. */
static pid_t launcher_above(void)
{
    struct hl_process_status leader;

    return hl_read_process_status(getpgrp(), &leader) && hl_job_of_process(getpgrp()).is_rank
               ? leader.parent_pid
               : getppid();
}

static pid_t start_watcher(const struct hl_run *run, pid_t child)
{
    if (!run->request->stuck_after_ns || !run->folder.claimed)
        return -1;
    return hl_watcher_start(run->job.is_rank ? launcher_above() : child,
                            (double)run->request->stuck_after_ns / HL_NS_PER_S);
}

static bool supervise(struct hl_run *run, const struct hl_inherited_signals *signals,
                      struct hl_error *error)
{
    struct hl_child child = hl_start_child(run->request->command, signals);

    if (child.pid < 0)
        return hl_fail(error, "cannot start a process: %s", strerror(errno));
    run->started = child.started;
    bool may_be_killed = hl_job_of(environ).is_rank && run->folder.claimed;
    struct hl_helper deputy = may_be_killed ? hl_start_deputy(run) : (struct hl_helper){-1, -1};
    pid_t watcher = start_watcher(run, child.pid);
    int status = hl_wait_for_child(child.pid, &run->request->settings);

    hl_watcher_stop(watcher);
    if (run->job.is_rank) {
        hl_finish_as_rank(run, status);
    } else {
        hl_allow_interrupt();
        hl_finish_alone(run);
    }
    hl_helper_stop(&deputy);
    hl_folder_close(&run->folder);
    free(run->program);
    hl_end_like(status);
}

static bool prepare_sampling(const struct hl_run *run, struct hl_error *error)
{
    const struct hl_settings *settings = &run->request->settings;
    struct hl_error warning;

    if (!hl_check_event(settings, error))
        return false;
    if (hl_check_rate(settings, &warning))
        hl_choose_counters(settings);
    else if (!run->job.is_rank || run->job.rank == 0)
        hl_say("%s", warning.text);
    return hl_preload_library(error);
}

bool hl_run(const struct hl_run_request *request, struct hl_error *error)
{
    const struct hl_settings *settings = &request->settings;
    struct hl_inherited_signals signals = hl_hold_signals();
    struct hl_run run = {.request = request, .job = shared_job(request->command)};

    fill_standard_descriptors();
    if (!prepare_sampling(&run, error))
        return false;
    /* In `hotline run mpirun hotline run ./app`, the outer one reports. */
    if (settings->supervised && !request->folder && hl_job_of(environ).is_rank)
        hl_become(request->command, &signals);
    run.program = hl_guess_program(request->command, settings->skip);
    if (hl_folder_join(&run.folder, request->folder, run.program, &run.job, error)) {
        hl_direct_profiles(run.folder.path, run.folder.run_id);
        hl_forward_variables();
        supervise(&run, &signals, error);
    }
    free(run.program);
    return false;
}

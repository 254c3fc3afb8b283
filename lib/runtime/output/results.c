#include "runtime/output/results.h"

#include "base/buffer.h"
#include "runtime/errand.h"
#include "runtime/message.h"
#include "runtime/output/command.h"
#include "runtime/output/neighbours.h"
#include "runtime/output/raw_text.h"
#include "runtime/output/storage.h"
#include "runtime/process.h"
#include "runtime/record/describe.h"
#include "runtime/record/thread_records.h"
#include "runtime/sampling/counters.h"
#include "runtime/sys.h"

#include <fcntl.h>
#include <sys/stat.h>

/* Someone who sent a signal is waiting. */
#define EXIT_LIMIT_NS (120 * HL_NS_PER_S)
#define SIGNAL_LIMIT_NS (20 * HL_NS_PER_S)

static long gather(void *unused)
{
    (void)unused;
    hl_update_all_thread_records();
    hl_note_perf_map(&hl_profile.image);
    return 0;
}

static bool save(bool is_last, struct hl_names *names)
{
    if (hl_profile.has_samples)
        hl_errand(gather, NULL);
    else if (hl_self)
        hl_update_thread_record(hl_self);
    hl_counters_read();
    hl_profile_update_usage();
    return hl_storage_save(is_last, names);
}

/* After the process has gone, a deleted or replaced executable cannot be read any more. */
static bool has_lost_executable(void)
{
    struct stat running = {0}, on_disk = {0};

    HL_SYS(newfstatat, AT_FDCWD, "/proc/thread-self/exe", &running, 0);
    HL_SYS(newfstatat, AT_FDCWD, hl_process.executable, &on_disk, 0);
    return running.st_ino != on_disk.st_ino;
}

bool hl_final_results_take_time(void)
{
    return hl_profile.has_samples && (!hl_process.settings.supervised || has_lost_executable());
}

static void write_raw_text(const struct hl_names *names)
{
    long result = hl_write_raw_text(&hl_profile.image, names->text);

    if (result != 0)
        hl_warn_about_output("cannot write %s: %s", names->text, hl_cause_of(result));
}

static void resolve(const struct hl_names *names, bool is_live, uint64_t time_limit_ns)
{
    uint32_t neighbours = is_live ? 0 : hl_neighbour_count();
    char pid[16], role[32];
    const char *arguments[] = {
        "hotline",      "resolve", "--text", names->text, "--pid", pid, is_live ? "--live" : role,
        names->profile, NULL};

    /* The thread's id, as /proc/PID/exe is empty once the main thread has ended. */
    hl_print_to(pid, sizeof pid, "%ld", HL_SYS(gettid, 0));
    hl_print_to(role, sizeof role, "--neighbours=%u", neighbours);
    enum hl_command_result result =
        hl_run_command(&(struct hl_command){.arguments = arguments,
                                            .time_limit_ns = time_limit_ns,
                                            .shared = neighbours ? names : NULL});
    if (result == HL_COMMAND_SUCCEEDED) {
        hl_verbose("wrote %s", names->text);
        return;
    }
    if (result == HL_COMMAND_REFUSED)
        hl_note_output_warning();
    else
        hl_warn_about_output(
            "%s has no source lines, as the hotline command %s; get them with: hotline resolve %s",
            names->text,
            result == HL_COMMAND_MISSING     ? "was not found"
            : result == HL_COMMAND_TIMED_OUT ? "took too long"
                                             : "could not run",
            names->profile);
    write_raw_text(names);
}

void hl_flush_results(void)
{
    struct hl_names names;

    save(false, &names);
}

void hl_refresh_results(void)
{
    struct hl_names names;

    if (save(false, &names))
        resolve(&names, true, SIGNAL_LIMIT_NS);
}

void hl_write_final_results(enum hl_ending ending, int status)
{
    struct hl_names names;

    if (!hl_profile.has_samples && !hl_process.is_mpi &&
        (hl_process.is_descendant || ending == HL_ENDING_EXEC)) {
        hl_storage_discard();
        return;
    }
    hl_profile.process->status = (uint32_t)status;
    hl_profile.process->ending = ending;
    if (!save(true, &names))
        return;
    if (hl_final_results_take_time())
        resolve(&names, false, ending == HL_ENDING_SIGNAL ? SIGNAL_LIMIT_NS : EXIT_LIMIT_NS);
    else if (!hl_process.settings.supervised)
        write_raw_text(&names);
}

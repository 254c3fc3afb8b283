#include "launch/relay.h"

#include "base/clock.h"
#include "live/processes.h"
#include "settings/ancestry.h"

#include <libiberty/libiberty.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Slurm signals the processes of a step one by one. */
static const struct timespec witness_patience = {.tv_nsec = 10 * HL_NS_PER_MS};

/* By the name of the executable file. hydra has no handler for USR2. */
static const struct launcher {
    const char *name;
    bool passes_usr2;
} launchers[] = {
    {"orterun", true}, {"prterun", true}, {"prte", true}, {"srun", true}, {"mpiexec.hydra", false},
};

static void bear_witness(int line, void *)
{
    int signal;

    while (read(line, &signal, sizeof signal) == sizeof signal) {
        sigset_t asked;
        sigemptyset(&asked);
        sigaddset(&asked, signal);
        bool seen = sigtimedwait(&asked, nullptr, &witness_patience) == signal;
        send(line, &seen, sizeof seen, MSG_NOSIGNAL);
    }
}

static bool went_to_group(const struct hl_helper *witness, int signal)
{
    bool seen = false;

    return send(witness->line, &signal, sizeof signal, MSG_NOSIGNAL) == sizeof signal &&
           read(witness->line, &seen, sizeof seen) == sizeof seen && seen;
}

struct hl_relay hl_relay_start(pid_t child, const struct hl_settings *settings)
{
    return (struct hl_relay){child, settings, hl_helper_start("hl-witness", bear_witness, nullptr)};
}

void hl_relay_stop(const struct hl_relay *relay)
{
    hl_helper_stop(&relay->witness);
}

struct delivery {
    int signal;
    bool group_has_it;
};

static void deliver(const struct delivery *delivery, pid_t pid)
{
    if (!delivery->group_has_it || getpgid(pid) != getpgrp())
        kill(pid, delivery->signal);
}

static const struct launcher *launcher_of(pid_t pid)
{
    char link[40], path[PATH_MAX] = "";

    snprintf(link, sizeof link, "/proc/%d/exe", pid);
    for (size_t i = 0; i < HL_COUNT_OF(launchers); i++)
        if ((*path || readlink(link, path, sizeof path - 1) > 0) &&
            strcmp(lbasename(path), launchers[i].name) == 0)
            return &launchers[i];
    return nullptr;
}

static bool handles(pid_t pid, int signal)
{
    struct hl_process_status status;

    return hl_read_process_status(pid, &status) && hl_catches(&status, signal);
}

static bool passes_on(pid_t pid, int signal)
{
    const struct launcher *launcher = launcher_of(pid);

    return launcher && (signal == SIGUSR1 || (signal == SIGUSR2 && launcher->passes_usr2)) &&
           handles(pid, signal);
}

static bool contains(const hl_pids *pids, pid_t pid)
{
    HL_EACH(listed, *pids)
        if (*listed == pid)
            return true;
    return false;
}

static void deliver_dump_signal(const struct delivery *delivery, pid_t child)
{
    hl_pids family = hl_family_of(child), programs = hl_find_job_processes(child), served = {};

    HL_EACH(pid, family) {
        struct hl_process_status status = {};
        hl_read_process_status(*pid, &status);
        if (contains(&served, status.parent_pid)) {
            HL_PUSH(served, *pid);
        } else if (passes_on(*pid, delivery->signal)) {
            deliver(delivery, *pid);
            HL_PUSH(served, *pid);
        } else if (contains(&programs, *pid) ||
                   (*pid == child && !launcher_of(child) && handles(child, delivery->signal))) {
            /* The user's script may have a trap for it. */
            deliver(delivery, *pid);
        }
    }
    free(served.at);
    free(programs.at);
    free(family.at);
}

void hl_relay_signal(const struct hl_relay *relay, int signal, bool from_child)
{
    struct delivery delivery = {signal, went_to_group(&relay->witness, signal)};

    if (from_child)
        return;
    if (signal == relay->settings->pcs_signal || signal == relay->settings->stacks_signal)
        deliver_dump_signal(&delivery, relay->child);
    else
        deliver(&delivery, relay->child);
}

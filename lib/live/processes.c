#include "live/processes.h"

#include "base/clock.h"
#include "settings/ancestry.h"

#include <dirent.h>
#include <libiberty/libiberty.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef HL_VECTOR(char *) strings;

static constexpr uint64_t newborn_ns = 200 * HL_NS_PER_MS;

static FILE *open_proc_file(pid_t pid, const char *name)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    return fopen(path, "re");
}

/* The file's start, or nothing if it cannot be read. */
static void read_proc_file(pid_t pid, const char *name, char *text, size_t size)
{
    FILE *file = open_proc_file(pid, name);

    text[file ? fread(text, 1, size - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
}

/* What follows LABEL in STATUS; empty if it is not there. */
static const char *field_of(const char *status, const char *label)
{
    const char *found = strstr(status, label);

    return found ? found + strlen(label) : "";
}

/* Zeroed if there is no such process. */
static struct hl_process_status status_of(pid_t pid)
{
    struct hl_process_status status = {};

    hl_read_process_status(pid, &status);
    return status;
}

char hl_process_state(pid_t pid)
{
    return status_of(pid).state;
}

pid_t hl_parse_pid(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);

    return !*end && number > 0 && number <= INT32_MAX ? (pid_t)number : 0;
}

static hl_pids numbered_entries(const char *path)
{
    hl_pids numbers = {};
    DIR *folder = opendir(path);

    if (!folder)
        return numbers;
    for (struct dirent *entry; (entry = readdir(folder));) {
        pid_t number = hl_parse_pid(entry->d_name);
        if (number > 0)
            HL_PUSH(numbers, number);
    }
    closedir(folder);
    return numbers;
}

static hl_pids threads_of(pid_t pid)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/task", pid);
    return numbered_entries(path);
}

static bool is_ours(pid_t pid)
{
    char text[1024];

    read_proc_file(pid, "status", text, sizeof text);
    const char *user = field_of(text, "\nUid:\t");
    return *user && strtoul(user, nullptr, 10) == getuid();
}

static bool has_request_signal(const char *status, const char *set)
{
    return strtoull(field_of(status, set), nullptr, 16) >> (SIGPROF - 1) & 1;
}

static enum hl_readiness readiness_of(pid_t thread)
{
    char status[8192], place[64];

    read_proc_file(thread, "status", status, sizeof status);
    char state = *field_of(status, "\nState:\t");
    /* Without a handler, as after an exec, the signal would kill. */
    if (!state || state == 'Z' || state == 'X' || !has_request_signal(status, "\nSigCgt:\t"))
        return HL_READY_NEVER;
    if ((state != 'R' && state != 'S') || has_request_signal(status, "\nSigBlk:\t"))
        return HL_READY_LATER;
    if (state == 'R')
        return HL_READY_RUNNING;
    read_proc_file(thread, "wchan", place, sizeof place);
    if (strstr(place, "futex") || strstr(place, "pipe") || strstr(place, "do_wait"))
        return HL_READY_RESTARTABLE;
    return HL_READY_ASLEEP;
}

static struct hl_contact readiest_thread(pid_t pid)
{
    hl_pids threads = threads_of(pid);
    struct hl_contact best = {.readiness = HL_READY_NEVER};

    for (size_t i = 0; i < threads.count && best.readiness < HL_READY_RUNNING; i++) {
        enum hl_readiness readiness = readiness_of(threads.at[i]);
        best.may_improve |= readiness == HL_READY_LATER;
        if (readiness > best.readiness)
            best = (struct hl_contact){threads.at[i], readiness, best.may_improve};
    }
    free(threads.at);
    return best;
}

static bool thread_sees_library(pid_t thread)
{
    FILE *maps = open_proc_file(thread, "maps");
    char *line = nullptr;
    size_t capacity = 0;
    bool found = false;

    if (!maps)
        return false;
    while (!found && getline(&line, &capacity, maps) > 0)
        found = strstr(line, " /memfd:" HL_MARK " (deleted)\n");
    free(line);
    fclose(maps);
    return found;
}

static bool has_library(pid_t pid)
{
    /* A main thread that has ended shows no mappings. */
    return thread_sees_library(hl_process_state(pid) == 'Z' ? readiest_thread(pid).thread : pid);
}

hl_pids hl_family_of(pid_t root)
{
    hl_pids everyone = numbered_entries("/proc");
    hl_pids parents = {}, family = {};

    HL_EACH(pid, everyone)
        HL_PUSH(parents, *pid == root ? -1 : status_of(*pid).parent_pid);
    HL_PUSH(family, root);
    for (size_t member = 0; member < family.count; member++)
        for (size_t i = 0; i < parents.count; i++)
            if (parents.at[i] == family.at[member])
                HL_PUSH(family, everyone.at[i]);
    free(parents.at);
    free(everyone.at);
    return family;
}

hl_pids hl_find_job_processes(pid_t root)
{
    hl_pids family = hl_family_of(root);
    hl_pids found = {};

    HL_EACH(pid, family)
        if (*pid != getpid() && is_ours(*pid) && has_library(*pid))
            HL_PUSH(found, *pid);
    free(family.at);
    return found;
}

bool hl_explain_no_processes(pid_t root, struct hl_error *error)
{
    if (!hl_process_state(root))
        return hl_fail(error, "there is no process %d on this node", root);
    if (!is_ours(root))
        return hl_fail(error, "process %d belongs to another user", root);
    return hl_fail(error,
                   "no program at or below process %d has hotline's library; start the job with "
                   "`hotline run`, or preload or link the library",
                   root);
}

/* A young process may be a vfork child, which shows its parent's library, and is about to exec. */
static bool is_newborn(pid_t pid)
{
    uint64_t born_ns = status_of(pid).start_ticks * (HL_NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));

    return hl_clock_ns(CLOCK_BOOTTIME) - born_ns < newborn_ns;
}

/* A process drops its mark before an exec. A thread's state changes faster, so it is read last. */
struct hl_contact hl_contact_in(pid_t pid)
{
    if (!has_library(pid))
        return (struct hl_contact){.readiness = HL_READY_NEVER};
    if (is_newborn(pid))
        return (struct hl_contact){.readiness = HL_READY_LATER};
    return readiest_thread(pid);
}

struct hl_job hl_job_of_process(pid_t pid)
{
    FILE *file = open_proc_file(pid, "environ");
    strings environment = {};
    char *entry = nullptr;
    size_t capacity = 0;

    while (file && getdelim(&entry, &capacity, '\0', file) > 0)
        HL_PUSH(environment, xstrdup(entry));
    HL_PUSH(environment, nullptr);
    struct hl_job job = hl_job_of(environment.at);
    freeargv(environment.at);
    free(entry);
    if (file)
        fclose(file);
    return job;
}

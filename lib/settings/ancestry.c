#include "settings/ancestry.h"

#include "base/buffer.h"
#include "settings/launcher.h"
#include "settings/parse.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum { STATE = 3, PARENT = 4, GROUP = 5, THREADS = 20, START_TICKS = 22, CAUGHT_SIGNALS = 34 };
enum { MOST_ANCESTORS = 64 };

/* By system calls: other tools' wrappers of open and read are not ready this early. */
static long open_proc(int pid, const char *name)
{
    char path[40];

    hl_print_to(path, sizeof path, "/proc/%d/%s", pid, name);
    return syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
}

static size_t read_proc(int pid, const char *name, char *text, size_t size)
{
    long fd = open_proc(pid, name), count = fd < 0 ? 0 : syscall(SYS_read, fd, text, size - 1);

    if (fd >= 0)
        syscall(SYS_close, fd);
    count = count > 0 ? count : 0;
    text[count] = '\0';
    return (size_t)count;
}

bool hl_read_process_status(int pid, struct hl_process_status *status)
{
    char text[1024];
    uint64_t fields[CAUGHT_SIGNALS + 1] = {0};
    struct hl_word word;

    read_proc(pid, "stat", text, sizeof text);
    const char *name = strchr(text, '('), *rest = strrchr(text, ')');
    if (!name || !rest || !rest[1])
        return false;
    hl_print_to(status->name, sizeof status->name, "%.*s", (int)(rest - name - 1), name + 1);
    status->state = rest[2];
    rest++;
    for (int field = STATE; field <= CAUGHT_SIGNALS && hl_next_word(&rest, &word); field++)
        hl_take_number(&word.start, &fields[field]);
    status->parent_pid = (int)fields[PARENT];
    status->group = (int)fields[GROUP];
    status->thread_count = (int)fields[THREADS];
    status->start_ticks = fields[START_TICKS];
    status->caught_signals = fields[CAUGHT_SIGNALS];
    return true;
}

static bool has_mark(int pid)
{
    static const char mark[] = "/memfd:" HL_MARK;
    enum { OVERLAP = sizeof mark, PIECE = 4096 };
    char text[OVERLAP + PIECE] = "";
    long fd = open_proc(pid, "maps"), count;
    bool found = false;

    if (fd < 0)
        return false;
    while (!found && (count = syscall(SYS_read, fd, text + OVERLAP, PIECE)) > 0) {
        found = memmem(text, OVERLAP + (size_t)count, mark, strlen(mark)) != NULL;
        memmove(text, text + count, OVERLAP);
    }
    syscall(SYS_close, fd);
    return found;
}

/* Returns 0 unless PID is hydra's proxy. */
static uint64_t hydra_job_id(int pid, const struct hl_process_status *status)
{
    static const char option[] = "--control-port";
    char command[1024];

    if (strcmp(status->name, "hydra_pmi_proxy") != 0)
        return 0;
    size_t size = read_proc(pid, "cmdline", command, sizeof command);
    const char *found = memmem(command, size, option, sizeof option);
    if (!found)
        return 0;
    const char *port = found + sizeof option;
    return hl_hash_id(HL_HASH_START, port, strlen(port));
}

static uint64_t id_of(int pid, const struct hl_process_status *status)
{
    uint64_t identity[] = {(uint64_t)pid, status->start_ticks};

    return hl_hash_id(HL_HASH_START, identity, sizeof identity);
}

struct hl_ancestry hl_ancestry_of(int pid)
{
    struct hl_process_status status = {0};
    uint64_t job_id = 0;

    hl_read_process_status(pid, &status);
    struct hl_ancestry ancestry = {.run_id = id_of(pid, &status)};
    for (int i = 0; i < MOST_ANCESTORS; i++) {
        pid = status.parent_pid;
        if (!pid || !hl_read_process_status(pid, &status))
            break;
        if (!job_id)
            job_id = hydra_job_id(pid, &status);
        if (hl_catches(&status, SIGPROF) && has_mark(pid))
            ancestry = (struct hl_ancestry){true, id_of(pid, &status)};
    }
    if (job_id)
        ancestry.run_id = job_id;
    return ancestry;
}

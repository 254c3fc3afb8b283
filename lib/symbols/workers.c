#include "symbols/workers.h"

#include "symbols/cache.h"
#include "symbols/lines.h"
#include "symbols/unpack.h"

#include <errno.h>
#include <libiberty/libiberty.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_WORKERS = 8,
    BYTES_PER_WORKER = 2 << 20, /* of DWARF: less is not worth another process */
};

/* One of the equal parts of a task. */
struct share {
    const struct hl_task *task;
    unsigned number, count;
    pid_t worker;
    int result; /* a file in memory: whether the answers are final, and then a payload */
};

typedef HL_VECTOR(struct share) share_list;

static unsigned usable_cores(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MOST_WORKERS;

    return HL_MIN(count, MOST_WORKERS);
}

/* Every worker deals out the units in the same way: each to the share that has least so far. */
static struct hl_units units_of(const struct share *share, struct hl_units all)
{
    struct hl_units own = {};
    uint64_t loads[MOST_WORKERS] = {};

    HL_EACH(unit, all) {
        unsigned lightest = 0;
        for (unsigned i = 1; i < share->count; i++)
            lightest = loads[i] < loads[lightest] ? i : lightest;
        loads[lightest] += unit->size;
        if (lightest == share->number)
            HL_PUSH(own, *unit);
    }
    return own;
}

/* What lies in no unit, such as a linkage stub, is as well known as it will ever be. */
static void settle_strays(struct hl_entries entries, struct hl_units all,
                          struct hl_entries *answers)
{
    struct hl_map placed = {};

    HL_EACH(unit, all)
        HL_EACH(entry, unit->entries)
            *hl_map_slot(&placed, (uintptr_t)*entry, 0) = 0;
    HL_EACH(entry, entries)
        if (hl_map_get(&placed, (uintptr_t)*entry, 0) == HL_NONE) {
            (*entry)->state = HL_SYMBOLS_LINES;
            HL_PUSH(*answers, *entry);
        }
    hl_map_free(&placed);
}

/* Runs in the worker, which ends without freeing anything. */
static bool work(const struct share *share)
{
    struct hl_symbols *symbols = share->task->symbols;
    struct hl_dwarf *dwarf = hl_dwarf_of(symbols);
    struct hl_entries answers = {};
    struct hl_bodies bodies = {};

    if (!dwarf)
        return false;
    struct hl_units all = hl_dwarf_units(dwarf, share->task->entries);
    struct hl_units own = units_of(share, all);
    hl_find_lines(dwarf, own, &bodies);
    HL_EACH(unit, own)
        HL_EACH(entry, unit->entries)
            HL_PUSH(answers, *entry);
    if (share->number == 0)
        settle_strays(share->task->entries, all, &answers);
    hl_sort_entries(&answers);

    struct hl_payload payload = hl_write_payload(symbols, answers, bodies, HL_PAYLOAD_TRANSIENT);
    bool is_final = !dwarf->incomplete && symbols->binary->code.elf;
    return write(share->result, &is_final, 1) == 1 &&
           write(share->result, payload.at, payload.count) == (ssize_t)payload.count;
}

static void start(struct share *share)
{
    share->result = memfd_create("hotline-symbols", MFD_CLOEXEC);
    share->worker = share->result < 0 ? -1 : fork();
    if (share->worker == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        _exit(work(share) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    if (share->worker < 0)
        hl_say("cannot start a process to read the lines of %s: %s",
               share->task->symbols->identity.path, xstrerror(errno));
}

static bool take_result(const struct share *share)
{
    off_t size = lseek(share->result, 0, SEEK_END);
    uint8_t *result =
        size > 1 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, share->result, 0) : MAP_FAILED;
    struct hl_error unwanted;

    if (result == MAP_FAILED)
        return false;
    struct hl_payload payload = {result + 1, size - 1, 0};
    bool sound = hl_resolver_add_payload(share->task->symbols->resolver, payload.at, payload.count,
                                         &unwanted);
    if (sound && result[0])
        hl_cache_append(share->task->cache, payload);
    munmap(result, size);
    return sound;
}

static void finish(const struct share *share)
{
    while (share->worker > 0 && waitpid(share->worker, nullptr, 0) < 0 && errno == EINTR)
        continue;
    if (share->worker > 0 && !take_result(share))
        hl_say("cannot read the debug info of %s", share->task->symbols->identity.path);
    if (share->result >= 0)
        close(share->result);
}

static unsigned share_count(const struct hl_task *task, unsigned cores)
{
    const struct hl_binary *binary = task->symbols->binary;
    size_t worth = hl_is_packed(hl_binary_dwarf_file(binary))
                       ? 0
                       : hl_binary_dwarf_size(binary) / BYTES_PER_WORKER;

    return HL_MAX(HL_MIN(HL_MIN(worth, task->entries.count / 32), cores), 1);
}

void hl_run_tasks(const struct hl_task *tasks, size_t count)
{
    unsigned cores = usable_cores();
    share_list shares = {};
    size_t finished = 0;

    for (size_t i = 0; i < count; i++)
        for (unsigned number = 0, parts = share_count(&tasks[i], cores); number < parts; number++)
            HL_PUSH(shares, (struct share){.task = &tasks[i], .number = number, .count = parts});
    /* Shares differ much in size, so a few more than cores keep these busy. */
    for (size_t i = 0; i < shares.count; i++) {
        if (i - finished == 2 * cores)
            finish(&shares.at[finished++]);
        start(&shares.at[i]);
    }
    while (finished < shares.count)
        finish(&shares.at[finished++]);
    free(shares.at);
}

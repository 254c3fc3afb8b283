#include "runtime/record/describe.h"

#include "base/buffer.h"
#include "runtime/process.h"
#include "runtime/sys.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_CORES = 8192, LARGEST_PERF_MAP = 6 << 20 };

static struct hl_note_record *reserve_note(struct hl_image *image, enum hl_note_key key,
                                           size_t size)
{
    struct hl_note_record *note = hl_image_reserve(image, sizeof *note + size + 1);

    if (note) {
        note->process = HL_PROCESS_REF;
        note->key = key;
        note->size = (uint32_t)size;
    }
    return note;
}

void hl_add_note(struct hl_image *image, enum hl_note_key key, const void *bytes, size_t size)
{
    struct hl_note_record *note = reserve_note(image, key, size);

    if (note) {
        memcpy(note->bytes, bytes, size);
        hl_image_commit(image, note, HL_RECORD_NOTE);
    }
}

static void add_text_note(struct hl_image *image, enum hl_note_key key, const char *text)
{
    hl_add_note(image, key, text, strlen(text));
}

void hl_note_affinity(struct hl_image *image)
{
    uint64_t cores[MOST_CORES / 64];
    long size = HL_SYS(sched_getaffinity, 0, sizeof cores, cores);

    if (size > 0)
        hl_add_note(image, HL_NOTE_AFFINITY, cores, (size_t)size);
}

void hl_note_perf_map(struct hl_image *image)
{
    char path[40];
    struct stat file = {0};

    hl_print_to(path, sizeof path, "/tmp/perf-%d.map", hl_process.pid);
    long fd = HL_SYS(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return;
    /* An older file is that of an earlier process with this pid. File times lag by up to a tick. */
    if (HL_SYS(fstat, fd, &file) == 0 && S_ISREG(file.st_mode) &&
        file.st_uid == HL_SYS(geteuid, 0) &&
        hl_timespec_ns(file.st_mtim) + HL_NS_PER_S > hl_process.start_unix_ns) {
        size_t size = file.st_size < LARGEST_PERF_MAP ? (size_t)file.st_size : LARGEST_PERF_MAP;
        struct hl_note_record *note = reserve_note(image, HL_NOTE_PERF_MAP, size);
        if (note && HL_SYS(read, fd, note->bytes, size) == (long)size)
            hl_image_commit(image, note, HL_RECORD_NOTE);
    }
    HL_SYS(close, fd);
}

/* Asking the CPU is slow in a virtual machine, so forked children reuse the answer. */
static const char *cpu_model(void)
{
    static char model[64];

    if (!*model)
        hl_arch_cpu_model(model, sizeof model);
    return model;
}

struct hl_process_record *hl_open_described_image(struct hl_image *image, size_t capacity)
{
    struct hl_process_record process = {.tag = hl_make_tag(HL_RECORD_PROCESS, sizeof process),
                                        .flags = hl_process.is_mpi ? HL_PROCESS_MPI : 0,
                                        .rank = hl_process.job.rank,
                                        .rank_count = hl_process.job.rank_count,
                                        .pid = (uint32_t)hl_process.pid,
                                        .parent_pid = (uint32_t)hl_process.parent_pid,
                                        .machine = hl_arch_machine,
                                        .start_unix_ns = hl_process.start_unix_ns,
                                        .start_ticks = hl_process.start_ticks,
                                        .elapsed_ns = hl_now()};

    if (!hl_image_open(image, capacity, hl_process.run_id))
        return NULL;
    hl_image_append(image, &process, sizeof process);
    hl_add_note(image, HL_NOTE_COMMAND, hl_process.arguments, hl_process.arguments_size);
    add_text_note(image, HL_NOTE_EXECUTABLE, hl_process.executable);
    add_text_note(image, HL_NOTE_FOLDER, hl_process.folder);
    add_text_note(image, HL_NOTE_HOST, hl_process.system.nodename);
    add_text_note(image, HL_NOTE_KERNEL, hl_process.system.release);
    add_text_note(image, HL_NOTE_CPU_MODEL, cpu_model());
    add_text_note(image, HL_NOTE_RANKS, hl_process.settings.ranks);
    hl_note_affinity(image);
    return hl_image_at(image, HL_PROCESS_REF);
}

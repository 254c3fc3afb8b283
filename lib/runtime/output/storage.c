#include "runtime/output/storage.h"

#include "runtime/errand.h"
#include "runtime/message.h"
#include "runtime/output/files.h"
#include "runtime/process.h"
#include "runtime/record/profile.h"
#include "runtime/sys.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* The file grows in steps that are whole pages on every CPU. */
enum { STEP = 64 * 1024, MOST_WAITS = 5000 };

/* A bit of the mapped size: the file grows no more, and the rest of the image is plain memory. */
enum { SEALED = 1 };

#define FIRST_INTERVAL_NS HL_NS_PER_S
#define LONGEST_INTERVAL_NS (60 * HL_NS_PER_S)

static struct {
    bool was_attached, is_ruined;
    atomic_bool is_periodic, is_growing, is_saving;
    struct stat mapped_file;
    _Atomic size_t mapped_size;
    uint64_t interval_ns;
    _Atomic uint64_t next_save_at;
} storage;

static struct hl_image *const image = &hl_profile.image;

void hl_storage_reset(void)
{
    storage = (__typeof__(storage)){.interval_ns = FIRST_INTERVAL_NS};
}

static void complain(const char *path, long result)
{
    hl_warn_about_output("cannot write %s: %s", path, hl_cause_of(result));
}

/* Jitter keeps the ranks of a job from saving in step. */
static void plan_next_save(void)
{
    uint64_t now = hl_now(), random = hl_hash_id(hl_process.start_unix_ns, &now, sizeof now);

    storage.next_save_at = now + storage.interval_ns - random % (storage.interval_ns / 2);
    storage.interval_ns = storage.interval_ns < LONGEST_INTERVAL_NS / 2 ? 2 * storage.interval_ns
                                                                        : LONGEST_INTERVAL_NS;
}

static void become_periodic(void)
{
    plan_next_save();
    storage.is_periodic = true;
    hl_profile_set_flag(HL_PROCESS_PERIODIC);
}

static void use_memory_from(size_t offset)
{
    char *rest = image->bytes + offset;
    size_t size = image->capacity - offset;

    if (HL_SYS(mmap, rest, size, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) >= 0)
        image->usable_size = image->capacity;
}

static size_t whole_steps(size_t size)
{
    size = (size + STEP - 1) / STEP * STEP;
    return size < image->capacity ? size : image->capacity;
}

static void raise_size(_Atomic size_t *size, size_t wanted)
{
    size_t old = *size;

    while (old < wanted && !(old & SEALED) && !atomic_compare_exchange_weak(size, &old, wanted))
        continue;
}

static long grow_file(void *size)
{
    struct hl_names names;
    struct stat file = {0};
    long fd = hl_find_own_names(&names)
                  ? HL_SYS(openat, AT_FDCWD, names.profile, O_RDWR | O_CLOEXEC)
                  : -ENOENT;

    if (fd < 0)
        return fd;
    HL_SYS(fstat, fd, &file);
    bool is_mapped =
        file.st_ino == storage.mapped_file.st_ino && file.st_dev == storage.mapped_file.st_dev;
    long result = is_mapped ? HL_SYS(fallocate, fd, 0, 0, *(size_t *)size) : -ESTALE;
    HL_SYS(close, fd);
    return result;
}

static void seal(void)
{
    size_t mapped_size = atomic_fetch_or(&storage.mapped_size, SEALED);

    if (mapped_size & SEALED)
        return;
    use_memory_from(mapped_size);
    become_periodic();
}

/* Among thousands of busy threads, the one that grows the file may be off the CPU for long. So a
 * thread that has run out of room does the same work, and neither waits nor loses its record. */
static void grow(size_t needed_size)
{
    size_t size = whole_steps(2 * needed_size);

    if (storage.mapped_size & SEALED)
        return;
    bool is_first = !atomic_exchange(&storage.is_growing, true);
    if (!is_first && needed_size <= image->usable_size)
        return;
    if (size > storage.mapped_size && hl_errand(grow_file, &size) != 0)
        seal();
    else
        raise_size(&storage.mapped_size, size);
    size = storage.mapped_size & ~(size_t)SEALED;
    raise_size(&image->visible_size, size);
    raise_size(&image->usable_size, size);
    if (is_first)
        storage.is_growing = false;
}

/* FD already holds the image's bytes. */
static bool map_file(long fd)
{
    enum hl_storage choice = hl_process.settings.storage;
    size_t size = whole_steps(2 * image->size);

    if (choice == HL_STORAGE_MEMORY ||
        (choice == HL_STORAGE_AUTO && !hl_is_on_local_filesystem(fd)))
        return false;
    if (HL_SYS(fallocate, fd, 0, 0, size) != 0 ||
        HL_SYS(mmap, image->bytes, image->capacity, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
               fd, 0) < 0) {
        HL_SYS(ftruncate, fd, image->size);
        return false;
    }
    /* No reading ahead, which would count as the program's memory. */
    HL_SYS(madvise, image->bytes, image->capacity, MADV_RANDOM);
    HL_SYS(fstat, fd, &storage.mapped_file);
    storage.mapped_size = image->usable_size = image->visible_size = size;
    image->grow = grow;
    return true;
}

static long write_image(long fd, const void *unused)
{
    (void)unused;
    return hl_image_write(image, fd);
}

static long write_and_map(long fd, const void *unused)
{
    long result = hl_write_fully(fd, image->bytes, image->size);

    if (result == 0 && map_file(fd))
        return 0;
    become_periodic();
    return result ? result : write_image(fd, unused);
}

static void note_standing(const struct hl_names *names)
{
    _Atomic uint32_t *flags = (_Atomic uint32_t *)&hl_profile.process->flags;

    if (names->is_plain)
        *flags |= HL_PROCESS_PRIMARY;
    else
        *flags &= ~(uint32_t)HL_PROCESS_PRIMARY;
}

/* The file is filled under a hidden name, so that a kill leaves nothing unreadable. */
static long create_file(long (*write)(long, const void *), struct hl_names *names)
{
    char temporary[PATH_MAX];
    long fd =
        hl_names_of_choice(0, names) ? hl_create_beside(names->profile, temporary) : -ENAMETOOLONG;

    if (fd < 0)
        return fd;
    names->is_plain = !hl_plain_name_is_taken();
    note_standing(names);
    long result = write(fd, NULL), closed = HL_SYS(close, fd);
    if (result == 0)
        result = closed ? closed : hl_claim_name(temporary, names);
    if (result != 0)
        hl_remove(temporary);
    note_standing(names);
    return result;
}

static long attach(void *unused)
{
    struct hl_names names;
    long result = create_file(write_and_map, &names);

    (void)unused;
    if (result == 0) {
        hl_verbose("pid %d: the profile is %s, %s", hl_process.pid, names.profile,
                   storage.is_periodic ? "saved at intervals" : "mapped");
    } else {
        complain(names.profile, result);
        become_periodic();
    }
    return result;
}

void hl_storage_attach(void)
{
    if (storage.was_attached)
        return;
    storage.was_attached = true;
    if (hl_errand(attach, NULL) == -ENOMEM)
        become_periodic();
}

struct save {
    bool is_last;
    struct hl_names *names;
};

static long save(void *argument)
{
    const struct save *request = argument;
    struct hl_names *names = request->names;
    bool has_file = hl_find_own_names(names), is_live = has_file && !storage.is_periodic;

    if (is_live && !request->is_last)
        return 0;
    if (has_file)
        note_standing(names);
    long result = has_file ? hl_replace_file(names->profile, write_image, NULL)
                           : create_file(write_image, names);
    /* On a full disk, the mapped file is as good. */
    if (result != 0 && is_live)
        return 0;
    if (result != 0)
        complain(names->profile, result);
    storage.was_attached = true;
    become_periodic();
    return result;
}

void hl_storage_save_if_due(uint64_t now)
{
    if (!storage.is_periodic || now < storage.next_save_at || storage.is_ruined ||
        atomic_exchange(&storage.is_saving, true))
        return;
    struct hl_names names;
    hl_errand(save, &(struct save){false, &names});
    storage.is_saving = false;
}

bool hl_storage_save(bool is_last, struct hl_names *names)
{
    /* A save that another thread began earlier must not land after this one. */
    for (int i = 0; i < MOST_WAITS && atomic_exchange(&storage.is_saving, true); i++)
        hl_sleep_ns(HL_NS_PER_MS);
    long result = storage.is_ruined ? -EIO : hl_errand(save, &(struct save){is_last, names});
    storage.is_saving = false;
    return result == 0;
}

static long discard(void *unused)
{
    struct hl_names names;

    (void)unused;
    if (hl_find_own_names(&names))
        hl_remove(names.profile);
    become_periodic();
    return 0;
}

void hl_storage_discard(void)
{
    if (storage.was_attached)
        hl_errand(discard, NULL);
}

static long find_names(void *names)
{
    return hl_find_own_names(names) ? 0 : -ENOENT;
}

void hl_storage_before_renaming(struct hl_names *old_names)
{
    if (!storage.was_attached || hl_errand(find_names, old_names) != 0)
        old_names->profile[0] = '\0';
}

static long rename_file(void *argument)
{
    const struct hl_names *old_names = argument;
    struct hl_names names;

    if (hl_claim_name(old_names->profile, &names) == 0)
        note_standing(&names);
    return 0;
}

void hl_storage_rename(const struct hl_names *old_names)
{
    if (*old_names->profile)
        hl_errand(rename_file, (void *)old_names);
}

bool hl_storage_survive_fault(const void *address)
{
    if (!storage.mapped_file.st_ino ||
        (uintptr_t)address - (uintptr_t)image->bytes >= image->capacity)
        return false;
    storage.is_ruined = true;
    storage.mapped_size |= SEALED;
    use_memory_from(0);
    hl_warn_about_output("the profile of pid %d was overwritten or its disk failed; it is lost",
                         hl_process.pid);
    return true;
}

#include "launch/folder.h"

#include "launch/names.h"
#include "symbols/symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CONTROL_NAME ".run"

/* The bytes of the control file that are locked. */
enum lock { LOCK_CLAIM, LOCK_PRESENCE, LOCK_REPORT };

enum { ID_SIZE = sizeof "0123456789abcdef\n" - 1 };

enum outcome { JOINED, TAKEN, FAILED };

static struct flock lock_on(enum lock byte, short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

static void set_lock(int control, enum lock byte, short type)
{
    struct flock lock = lock_on(byte, type);

    TEMP_FAILURE_RETRY(fcntl(control, F_SETLKW, &lock));
}

bool hl_folder_has_others(const struct hl_folder *folder)
{
    struct flock lock = lock_on(LOCK_PRESENCE, F_WRLCK);

    return fcntl(folder->control, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void hl_folder_leave(const struct hl_folder *folder)
{
    set_lock(folder->control, LOCK_PRESENCE, F_UNLCK);
}

void hl_folder_await_turn(const struct hl_folder *folder)
{
    set_lock(folder->control, LOCK_REPORT, F_WRLCK);
}

uint64_t hl_folder_report_count(const struct hl_folder *folder)
{
    off_t size = lseek(folder->control, 0, SEEK_END);

    return size > ID_SIZE ? (uint64_t)size - ID_SIZE : 0;
}

void hl_folder_count_report(const struct hl_folder *folder)
{
    /* No block is needed for this, so it works on a full disk. */
    if (ftruncate(folder->control, (off_t)(ID_SIZE + hl_folder_report_count(folder) + 1)) == 0 &&
        folder->signpost)
        unlink(folder->signpost);
}

/* 0 if the folder is nobody's. */
static uint64_t owner_of(int control)
{
    char text[ID_SIZE + 1] = "";

    return pread(control, text, ID_SIZE, 0) == ID_SIZE ? strtoull(text, nullptr, 16) : 0;
}

static int open_control(const char *name, int flags)
{
    char *path = concat(name, "/" CONTROL_NAME, nullptr);
    int control = open(path, flags | O_RDWR | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE);

    free(path);
    return control;
}

/* One job may run one program after another, and launchers reuse ids. */
static bool awaits_rank(const struct hl_folder *folder, uint32_t rank)
{
    char *profile = hl_profile_of_rank(folder->name, rank);
    bool awaits = owner_of(folder->control) == folder->run_id && access(profile, F_OK) != 0;

    free(profile);
    return awaits;
}

static bool set_older_run_aside(const char *name)
{
    hl_names files = hl_names_in(name, "@(pc_hits_*|" HL_SHARED_SYMBOLS_NAME "|" HL_PAGE_NAME ")");
    char *aside = xasprintf("%s/previous-%03u", name, hl_highest_number(name, "previous") + 1);
    bool moved = !files.count || mkdir(aside, ACCESSPERMS) == 0;

    HL_EACH(file, files) {
        char *from = concat(name, "/", *file, nullptr), *to = concat(aside, "/", *file, nullptr);
        moved = moved && rename(from, to) == 0;
        free(from);
        free(to);
    }
    if (moved && files.count)
        hl_say("the earlier result in %s is now in %s", name, aside);
    hl_names_free(&files);
    free(aside);
    return moved;
}

static enum outcome claim(struct hl_folder *folder, uint32_t rank, bool reusable)
{
    if (awaits_rank(folder, rank))
        return JOINED;
    if (hl_folder_has_others(folder) || (!reusable && owner_of(folder->control)))
        return TAKEN;
    /* The earlier run's last rank may still be reporting. */
    hl_folder_await_turn(folder);
    set_lock(folder->control, LOCK_REPORT, F_UNLCK);
    folder->claimed = true;
    /* The id comes last: whoever reads it may start at once. */
    return set_older_run_aside(folder->name) && ftruncate(folder->control, ID_SIZE) == 0 &&
                   dprintf(folder->control, "%016" PRIx64 "\n", folder->run_id) == ID_SIZE
               ? JOINED
               : FAILED;
}

static bool make_with_parents(char *name)
{
    for (char *slash = strchr(name + 1, '/'); slash && slash[1]; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(name, ACCESSPERMS);
        *slash = '/';
    }
    return mkdir(name, ACCESSPERMS) == 0;
}

/* Takes NAME over. errno tells why it failed. */
static enum outcome enter(struct hl_folder *folder, char *name, uint32_t rank, bool reusable)
{
    enum outcome outcome = JOINED;

    free(folder->name);
    folder->name = name;
    bool is_new = make_with_parents(name);
    if (!is_new && errno != EEXIST)
        return FAILED;
    folder->disposable = is_new || !reusable;
    folder->control = open_control(name, O_CREAT);
    if (folder->control < 0)
        return reusable || is_new ? FAILED : TAKEN;
    if (!awaits_rank(folder, rank)) {
        set_lock(folder->control, LOCK_CLAIM, F_WRLCK);
        outcome = claim(folder, rank, reusable);
    }
    if (outcome == JOINED) {
        set_lock(folder->control, LOCK_PRESENCE, F_RDLCK);
        set_lock(folder->control, LOCK_CLAIM, F_UNLCK);
    } else {
        close(folder->control);
    }
    return outcome;
}

/* Ranks that start from one name all end up in the same folder, whatever other jobs do. */
static enum outcome enter_first_free(struct hl_folder *folder, const char *first, uint32_t rank)
{
    const char *dash = strrchr(first, '-');
    char *stem = xstrndup(first, dash ? (size_t)(dash - first) : strlen(first));
    unsigned number = dash ? (unsigned)strtoul(dash + 1, nullptr, 10) : 1;
    enum outcome outcome;

    while ((outcome = enter(folder, hl_numbered_name(stem, number++), rank, false)) == TAKEN)
        continue;
    free(stem);
    return outcome;
}

/* The next number; or the last one, if ranks that came earlier have claimed it. */
static char *propose_name(const char *program, uint64_t run_id)
{
    char *stem = hl_stem_for(program);
    unsigned highest = hl_highest_number(".", stem);
    char *name = hl_numbered_name(stem, highest);
    int control = open_control(name, 0);

    if (control < 0 || owner_of(control) != run_id) {
        free(name);
        name = hl_numbered_name(stem, highest + 1);
    }
    if (control >= 0)
        close(control);
    free(stem);
    return name;
}

static char *follow_signpost(const char *signpost)
{
    char name[NAME_MAX + 1] = "";

    return readlink(signpost, name, NAME_MAX) > 0 && !strchr(name, '/') ? xstrdup(name) : nullptr;
}

/* Ranks may run different programs, and may look at different times: the first proposal holds. */
static char *agree_on_name(struct hl_folder *folder, const char *program)
{
    folder->signpost = xasprintf(".hotline-%016" PRIx64, folder->run_id);
    char *agreed = follow_signpost(folder->signpost);

    if (agreed)
        return agreed;
    char *proposed = propose_name(program, folder->run_id);
    if (symlink(proposed, folder->signpost) == 0 || !(agreed = follow_signpost(folder->signpost)))
        return proposed;
    free(proposed);
    return agreed;
}

static enum outcome enter_wanted(struct hl_folder *folder, const char *wanted, uint32_t rank)
{
    size_t length = strlen(wanted);

    while (length > 1 && wanted[length - 1] == '/')
        length--;
    enum outcome outcome = enter(folder, xstrndup(wanted, length), rank, true);
    if (outcome != TAKEN)
        return outcome;
    char *inside = concat(folder->name, "/also-001", nullptr);
    outcome = enter_first_free(folder, inside, rank);
    if (outcome == JOINED && folder->claimed)
        hl_say("another run is still using %s, so this one goes to %s", wanted, folder->name);
    free(inside);
    return outcome;
}

bool hl_folder_join(struct hl_folder *folder, const char *wanted, const char *program,
                    const struct hl_job *job, struct hl_error *error)
{
    enum outcome outcome;

    *folder = (struct hl_folder){.run_id = job->id};
    if (wanted) {
        outcome = enter_wanted(folder, wanted, job->rank);
    } else {
        char *first =
            job->is_rank ? agree_on_name(folder, program) : propose_name(program, job->id);
        outcome = enter_first_free(folder, first, job->rank);
        free(first);
    }
    if (outcome == JOINED && (folder->path = realpath(folder->name, nullptr)))
        return true;
    return hl_fail(error, "cannot write to the result folder %s: %s; name another with -o",
                   folder->name, strerror(errno));
}

void hl_folder_discard(const struct hl_folder *folder)
{
    char *control = concat(folder->path, "/" CONTROL_NAME, nullptr);

    unlink(control);
    if (folder->disposable)
        rmdir(folder->path);
    free(control);
}

void hl_folder_close(struct hl_folder *folder)
{
    close(folder->control);
    free(folder->name);
    free(folder->path);
    free(folder->signpost);
}

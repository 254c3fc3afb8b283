#include "runtime/output/names.h"

#include "runtime/message.h"
#include "runtime/output/files.h"
#include "runtime/process.h"
#include "runtime/record/profile.h"
#include "runtime/sys.h"
#include "settings/ancestry.h"
#include "settings/pattern.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

enum { MOST_CHOICES = 10000, MOST_RACES = 8 };

/* The start of a profile. */
struct holder {
    struct hl_header header;
    struct hl_process_record process;
    char end_of_text;
};

enum relation { NOBODY, OURSELVES, SAME_RUN, OTHER_LIVE_RUN, FINISHED_RUN };

static bool make_names(const char *plain_text, uint32_t pid, unsigned choice,
                       struct hl_names *names)
{
    struct hl_buffer text = HL_BUFFER(names->text), profile = HL_BUFFER(names->profile);
    char tag[32] = "";

    if (choice == 1)
        hl_print_to(tag, sizeof tag, ".%u", pid);
    else if (choice > 1)
        hl_print_to(tag, sizeof tag, ".%u.%u", pid, choice);
    hl_tagged_path(plain_text, tag, &text);
    hl_sibling_path(names->text, HL_PROFILE_SUFFIX, &profile);
    names->is_plain = choice == 0;
    return !text.overflowed && !profile.overflowed;
}

bool hl_names_of_choice(unsigned choice, struct hl_names *names)
{
    struct hl_pattern_values values = {hl_process.job.rank, (uint32_t)hl_process.pid,
                                       hl_process.system.nodename,
                                       hl_process.job.rank > 0 || hl_process.job.rank_count > 1};
    char plain[PATH_MAX];
    struct hl_buffer path = HL_BUFFER(plain);

    if (*hl_process.settings.pattern != '/' && *hl_process.folder)
        hl_buffer_print(&path, "%s/", hl_process.folder);
    hl_expand_pattern(hl_process.settings.pattern, &values, &path);
    return make_names(plain, values.pid, choice, names) && !path.overflowed;
}

void hl_check_output_name(void)
{
    struct hl_names names;
    struct stat file = {0};

    hl_names_of_choice(0, &names);
    if (HL_SYS(newfstatat, AT_FDCWD, names.text, &file, AT_SYMLINK_NOFOLLOW) != 0 ||
        S_ISREG(file.st_mode) || !strcmp(hl_process.settings.pattern, HL_DEFAULT_PATTERN))
        return;
    hl_warn("ignoring OUT_PATTERN=%s: it names a folder, a device or a link, not a file",
            hl_process.settings.pattern);
    hl_process.settings.pattern = HL_DEFAULT_PATTERN;
}

static bool is_this_process(const struct hl_process_record *process)
{
    return process->pid == (uint32_t)hl_process.pid &&
           process->start_ticks == hl_process.start_ticks;
}

static enum relation relation_to_holder(const char *profile, struct holder *holder)
{
    struct hl_process_status status;
    long size = hl_read_start_of(profile, holder, offsetof(struct holder, end_of_text) + 1);

    if (size == -ENOENT)
        return NOBODY;
    if (size != offsetof(struct holder, end_of_text) ||
        memcmp(holder->header.magic, HL_MAGIC, strlen(HL_MAGIC)) != 0)
        return FINISHED_RUN;
    if (is_this_process(&holder->process))
        return holder->process.start_unix_ns == hl_process.start_unix_ns ? OURSELVES : SAME_RUN;
    if (holder->header.run_id == hl_process.run_id)
        return SAME_RUN;
    if (!hl_read_process_status((int)holder->process.pid, &status) || status.state == 'Z' ||
        status.start_ticks != holder->process.start_ticks)
        return FINISHED_RUN;
    /* An orphan cannot find its run through its ancestors, but it is still in their group. */
    if (hl_process.owns_run_id && status.group == HL_SYS(getpgid, 0)) {
        hl_process.run_id = ((struct hl_header *)hl_profile.image.bytes)->run_id =
            holder->header.run_id;
        hl_process.is_descendant = true;
        return SAME_RUN;
    }
    return OTHER_LIVE_RUN;
}

/* Under a lock on the old file, or two new processes could each replace what the other put there.
 */
static long replace_finished(const char *from, const struct hl_names *names)
{
    struct holder holder;
    long old =
        HL_SYS(openat, AT_FDCWD, names->profile, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    long result = -EEXIST;

    if (HL_SYS(flock, old, LOCK_EX | LOCK_NB) != -EWOULDBLOCK &&
        relation_to_holder(names->profile, &holder) == FINISHED_RUN)
        result = hl_rename(from, names->profile);
    HL_SYS(close, old);
    return result;
}

/* The holder keeps its open file, and finds the new name when it next needs one. */
static void move_aside(const struct hl_names *plain, const struct holder *holder)
{
    struct hl_names aside;
    long result = -EEXIST;

    for (unsigned choice = 1; choice < MOST_CHOICES && result == -EEXIST; choice++)
        if (make_names(plain->text, holder->process.pid, choice, &aside))
            result = hl_rename_if_free(plain->profile, aside.profile);
    if (result == 0)
        hl_rename(plain->text, aside.text);
}

static long try_name(const char *from, const struct hl_names *names)
{
    long result = hl_rename_if_free(from, names->profile);
    struct holder holder;

    for (int race = 0; race < MOST_RACES && result == -EEXIST; race++) {
        enum relation relation = relation_to_holder(names->profile, &holder);
        if (relation == OURSELVES)
            return hl_rename(from, names->profile);
        if (relation == SAME_RUN && is_this_process(&holder.process))
            hl_profile_exclude_earlier_time();
        if (relation == SAME_RUN && names->is_plain && hl_process.is_mpi &&
            !(holder.process.flags & HL_PROCESS_MPI))
            move_aside(names, &holder);
        else if (relation == SAME_RUN || relation == OTHER_LIVE_RUN)
            return -EEXIST;
        result = relation == FINISHED_RUN ? replace_finished(from, names)
                                          : hl_rename_if_free(from, names->profile);
    }
    /* An older run's text must not pass for ours if we are killed. */
    if (result == 0)
        hl_remove(names->text);
    return result;
}

long hl_claim_name(const char *from, struct hl_names *names)
{
    long result = -EEXIST;

    for (unsigned choice = 0; choice < MOST_CHOICES && result == -EEXIST; choice++)
        result = hl_names_of_choice(choice, names) ? try_name(from, names) : -ENAMETOOLONG;
    return result;
}

bool hl_find_own_names(struct hl_names *names)
{
    struct holder holder;

    for (unsigned choice = 0; choice < MOST_CHOICES && hl_names_of_choice(choice, names);
         choice++) {
        enum relation relation = relation_to_holder(names->profile, &holder);
        if (relation == OURSELVES)
            return true;
        /* Gaps: the plain name may be free again, and MPI_Init takes a process off its first .PID.
         */
        if (relation == NOBODY && choice > 1)
            break;
    }
    return false;
}

bool hl_plain_name_is_taken(void)
{
    struct hl_names names;
    struct holder holder;

    hl_names_of_choice(0, &names);
    enum relation relation = relation_to_holder(names.profile, &holder);
    if (relation == SAME_RUN && is_this_process(&holder.process))
        hl_profile_exclude_earlier_time();
    return relation == SAME_RUN;
}

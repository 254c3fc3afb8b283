#include "base/output.h"

#include "base/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The latest draft, which an interrupted command removes. A forked child leaves it alone. */
static const char *_Atomic open_draft_path;
static _Atomic pid_t draft_owner;

static void remove_draft_and_end(int signal)
{
    const char *path = open_draft_path;

    if (path && draft_owner == getpid())
        unlink(path);
    raise(signal);
}

/* Then a write past `ulimit -f` fails like any other. Unlike SIG_IGN, this ends at an exec. */
static void do_nothing(int) {}

static void handle_unless_taken(int signal, void (*handler)(int), int flags)
{
    struct sigaction old;

    if (sigaction(signal, nullptr, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, nullptr);
}

static void watch_draft(const char *path)
{
    if (!draft_owner) {
        handle_unless_taken(SIGINT, remove_draft_and_end, SA_RESETHAND);
        handle_unless_taken(SIGTERM, remove_draft_and_end, SA_RESETHAND);
        handle_unless_taken(SIGHUP, remove_draft_and_end, SA_RESETHAND);
        handle_unless_taken(SIGXFSZ, do_nothing, SA_RESTART);
    }
    draft_owner = getpid();
    open_draft_path = path;
}

static void release(struct hl_output *output)
{
    if (open_draft_path == output->draft_path)
        open_draft_path = nullptr;
    free(output->draft_path);
    free(output->path);
}

/* Not mkstemp, whose files ignore the umask. The time tells hosts with equal pids apart. */
static FILE *open_draft(struct hl_output *output)
{
    int folder_length = (int)(lbasename(output->path) - output->path);

    for (;;) {
        output->draft_path = xasprintf("%.*s.hotline-%d-%" PRIx64 ".part", folder_length,
                                       output->path, (int)getpid(), hl_clock_ns(CLOCK_REALTIME));
        FILE *stream = fopen(output->draft_path, "wxe");
        if (stream) {
            watch_draft(output->draft_path);
            return stream;
        }
        free(output->draft_path);
        output->draft_path = nullptr;
        if (errno != EEXIST)
            return nullptr;
    }
}

static bool fail_and_discard(struct hl_output *output, struct hl_error *error)
{
    hl_fail(error, "cannot write %s: %s", output->path, strerror(errno));
    hl_output_discard(output);
    return false;
}

/* As with /dev/stdout after `>> log`: to replace that file would lose what it holds. */
static bool is_stdout(const struct stat *file)
{
    struct stat out;

    return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev &&
           out.st_ino == file->st_ino;
}

bool hl_output_open(struct hl_output *output, const char *path, struct hl_error *error)
{
    struct stat old;
    bool named = path && strcmp(path, "-") != 0;
    bool exists = named && stat(path, &old) == 0;

    if (!named || (exists && is_stdout(&old))) {
        *output = (struct hl_output){.stream = stdout, .path = xstrdup("the output")};
        return true;
    }
    bool direct = exists && !S_ISREG(old.st_mode);

    *output = (struct hl_output){.path = exists && !direct ? lrealpath(path) : xstrdup(path)};
    output->stream = direct ? fopen(path, "we") : open_draft(output);
    if (!output->stream)
        return fail_and_discard(output, error);
    if (exists && !direct)
        fchmod(fileno(output->stream), old.st_mode & ACCESSPERMS);
    return true;
}

bool hl_output_commit(struct hl_output *output, struct hl_error *error)
{
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);

    if (!written && errno == EPIPE) { /* the reader has seen enough */
        hl_output_discard(output);
        return true;
    }
    if (written && output->stream != stdout) {
        written = fclose(output->stream) == 0;
        output->stream = nullptr;
    }
    if (!written || (output->draft_path && rename(output->draft_path, output->path) != 0))
        return fail_and_discard(output, error);
    release(output);
    return true;
}

void hl_output_discard(struct hl_output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->draft_path)
        unlink(output->draft_path);
    release(output);
}

bool hl_write_file(const char *path, const void *bytes, size_t size, struct hl_error *error)
{
    struct hl_output output;

    if (!hl_output_open(&output, path, error))
        return false;
    fwrite(bytes, 1, size, output.stream);
    return hl_output_commit(&output, error);
}

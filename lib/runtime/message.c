#include "runtime/message.h"

#include "base/buffer.h"
#include "runtime/errand.h"
#include "runtime/process.h"
#include "runtime/sys.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_LINE = 1024, MOST_WAITS_FOR_READER = 100 };

struct lines {
    const char *text;
    size_t size;
};

static struct stat original;
static bool had_stderr;
static atomic_bool has_warned_about_output;

void hl_remember_stderr(void)
{
    had_stderr = HL_SYS(fstat, STDERR_FILENO, &original) == 0;
}

bool hl_stderr_is_original(void)
{
    struct stat now = {0};

    return had_stderr && HL_SYS(fstat, STDERR_FILENO, &now) == 0 && now.st_dev == original.st_dev &&
           now.st_ino == original.st_ino;
}

/* Launchers pass a rank's pipe on in pieces of PIPE_BUF, which end between lines only if each write
 * finds the pipe empty. */
static void let_launcher_read(void)
{
    int unread = 0;

    for (int i = 0; i < MOST_WAITS_FOR_READER && S_ISFIFO(original.st_mode); i++) {
        if (HL_SYS(ioctl, STDERR_FILENO, FIONREAD, &unread) != 0 || !unread)
            return;
        hl_sleep_ns(HL_NS_PER_MS / 10 * (uint64_t)(1 + i));
    }
}

static bool is_ready(void)
{
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};

    return HL_SYS(ppoll, &output, 1, &(struct timespec){.tv_sec = 2}) == 1;
}

static long write_lines(void *argument)
{
    struct lines rest = *(struct lines *)argument;

    while (rest.size && hl_stderr_is_original()) {
        size_t size = rest.size < PIPE_BUF ? rest.size : PIPE_BUF;
        const char *last_newline = memrchr(rest.text, '\n', size);
        if (last_newline)
            size = (size_t)(last_newline + 1 - rest.text);
        if (hl_process.job.is_rank)
            let_launcher_read();
        if (!is_ready() || hl_write_fully(STDERR_FILENO, rest.text, size) != 0)
            break;
        rest = (struct lines){rest.text + size, rest.size - size};
    }
    return 0;
}

void hl_write_stderr(const char *lines, size_t size)
{
    hl_errand(write_lines, &(struct lines){lines, size});
}

static void __attribute__((format(printf, 1, 0))) say(const char *format, va_list arguments)
{
    char text[LONGEST_LINE];
    struct hl_buffer line = HL_BUFFER(text);

    hl_buffer_print(&line, "hotline: ");
    if (hl_process.job.is_rank)
        hl_buffer_print(&line, "rank %u: ", hl_process.job.rank);
    hl_buffer_vprint(&line, format, arguments);
    for (size_t i = 0; i < line.length; i++)
        if ((unsigned char)text[i] < ' ')
            text[i] = '?';
    text[line.length] = '\n';
    hl_write_stderr(text, line.length + 1);
}

#define SAY_IF(condition, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        if (condition)                                                                             \
            say(format, arguments);                                                                \
        va_end(arguments);                                                                         \
    } while (0)

void hl_warn(const char *format, ...)
{
    SAY_IF(true, format);
}

void hl_verbose(const char *format, ...)
{
    SAY_IF(hl_process.settings.verbose, format);
}

void hl_warn_about_output(const char *format, ...)
{
    SAY_IF(!atomic_exchange(&has_warned_about_output, true) || hl_process.settings.verbose, format);
}

void hl_note_output_warning(void)
{
    has_warned_about_output = true;
}

/* strerror may allocate and take the locale's lock. */
const char *hl_cause_of(long result)
{
    static const struct {
        int error;
        const char *text;
    } causes[] = {
        {ENOSPC, "the disk is full"},
        {EDQUOT, "the quota is used up"},
        {EFBIG, "the file size limit is reached"},
        {EROFS, "the filesystem is read-only"},
        {EACCES, "permission is denied"},
        {EPERM, "it is not permitted"},
        {ENOENT, "the file or folder is gone"},
        {ENOTDIR, "a part of the path is not a folder"},
        {EISDIR, "it is a folder"},
        {EEXIST, "the name is taken"},
        {ENAMETOOLONG, "the name is too long"},
        {ENOMEM, "memory is short"},
        {EAGAIN, "a resource limit is reached"},
        {EMFILE, "no file descriptor is free"},
        {ESTALE, "the network file is stale"},
        {EIO, "there was an I/O error"},
    };

    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        if (causes[i].error == -result)
            return causes[i].text;
    return "the system refuses";
}

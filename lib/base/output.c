#include "base/output.h"

#include <errno.h>
#include <libiberty/libiberty.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Not mkstemp, whose files ignore the umask. The time tells hosts with equal pids apart. */
static FILE *open_draft(struct hl_output *output)
{
    int folder_length = (int)(lbasename(output->path) - output->path);

    for (;;) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        output->draft_path = xasprintf("%.*s.hotline-%d-%lx.part", folder_length, output->path,
                                       (int)getpid(), (unsigned long)now.tv_nsec);
        FILE *stream = fopen(output->draft_path, "wxe");
        if (stream)
            return stream;
        free(output->draft_path);
        output->draft_path = NULL;
        if (errno != EEXIST)
            return NULL;
    }
}

static bool fail_and_discard(struct hl_output *output, struct hl_error *error)
{
    hl_fail(error, "cannot write %s: %s", output->path, strerror(errno));
    hl_output_discard(output);
    return false;
}

bool hl_output_open(struct hl_output *output, const char *path, struct hl_error *error)
{
    if (!path || strcmp(path, "-") == 0) {
        *output = (struct hl_output){.stream = stdout, .path = xstrdup("the output")};
        return true;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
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
        output->stream = NULL;
    }
    if (!written || (output->draft_path && rename(output->draft_path, output->path) != 0))
        return fail_and_discard(output, error);
    free(output->draft_path);
    free(output->path);
    return true;
}

void hl_output_discard(struct hl_output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->draft_path)
        unlink(output->draft_path);
    free(output->draft_path);
    free(output->path);
}

bool hl_write_file(const char *path, const void *bytes, size_t size, struct hl_error *error)
{
    struct hl_output output;

    if (!hl_output_open(&output, path, error))
        return false;
    fwrite(bytes, 1, size, output.stream);
    return hl_output_commit(&output, error);
}

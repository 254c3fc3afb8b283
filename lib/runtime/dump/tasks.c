#include "runtime/dump/tasks.h"

#include "base/buffer.h"
#include "runtime/os.h"
#include "runtime/sys.h"
#include "settings/ancestry.h"
#include "settings/parse.h"

#include <dirent.h>
#include <fcntl.h>

/* Empty if the file cannot be read. */
static void read_task_file(int tid, const char *name, char *text, size_t size)
{
    char path[64];

    hl_print_to(path, sizeof path, "/proc/self/task/%d/%s", tid, name);
    if (hl_read_start_of(path, text, size) < 0)
        *text = '\0';
}

/* Stores the numbers in TEXT, whatever lies between them. Returns how many. */
static size_t read_numbers(const char *text, uint64_t *numbers, size_t capacity)
{
    size_t count = 0;

    while (*text && count < capacity) {
        if (hl_take_number(&text, &numbers[count]))
            count++;
        else
            text++;
    }
    return count;
}

size_t hl_list_tasks(int *tids, size_t capacity)
{
    _Alignas(struct dirent64) char entries[8192];
    long folder = HL_SYS(openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    size_t count = 0;

    for (long size; (size = HL_SYS(getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size && count < capacity;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            uint64_t tid;
            if (read_numbers(entry->d_name, &tid, 1))
                tids[count++] = (int)tid;
            at += entry->d_reclen;
        }
    }
    HL_SYS(close, folder);
    return count;
}

bool hl_task_has_ended(int tid)
{
    struct hl_process_status status;

    if (hl_read_process_status(tid, &status))
        return status.state == 'Z' || status.state == 'X';
    return HL_SYS(tgkill, HL_SYS(getpid, 0), tid, 0) != 0;
}

uint64_t hl_task_io_bytes(int tid)
{
    char text[64];
    uint64_t read_and_written[2] = {0};

    read_task_file(tid, "io", text, sizeof text);
    read_numbers(text, read_and_written, 2);
    return read_and_written[0] + read_and_written[1];
}

void hl_read_task_name(int tid, char *name, size_t size)
{
    read_task_file(tid, "comm", name, size);
    for (char *letter = name; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = letter[1] ? '?' : '\0';
}

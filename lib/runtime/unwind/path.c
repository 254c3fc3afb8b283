#include "runtime/unwind/path.h"

#include "runtime/auxiliary.h"
#include "runtime/sys.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { LINK_NAME_SIZE = 80 };

static char *append_text(char *end, const char *text)
{
    size_t size = strlen(text);

    memcpy(end, text, size + 1);
    return end + size;
}

static char *append_number(char *end, uint64_t number, unsigned radix)
{
    if (number >= radix)
        end = append_number(end, number / radix, radix);
    return append_text(end, (char[]){"0123456789abcdef"[number % radix], '\0'});
}

static bool read_link(const char *link, char *path)
{
    long size = HL_SYS(readlinkat, AT_FDCWD, link, path, PATH_MAX);

    if (size <= 0 || size == PATH_MAX)
        return false;
    path[size] = '\0';
    return path[0] == '/';
}

/* Reads the link NAME in the process's folder of /proc, and leaves the link's own path in LINK.
 * /proc/self is empty once the main thread has ended, and /proc/thread-self has no map_files. */
static bool read_process_link(const char *name, char *link, char *path)
{
    append_text(append_text(link, "/proc/self/"), name);
    if (read_link(link, path))
        return true;
    char *end = append_number(append_text(link, "/proc/"), HL_SYS(gettid, 0), 10);
    append_text(append_text(end, "/"), name);
    return read_link(link, path);
}

/* The kernel's name is absolute and up to date, but it is found only by a mapping's exact bounds.
 * Some segment has not been split or merged. */
static bool path_of_mapping(const struct hl_elf_image *image, char *link, char *path)
{
    uintptr_t page_mask = hl_auxiliary.page_size - 1;
    char name[LINK_NAME_SIZE];
    struct hl_segments segments;
    Elf64_Phdr segment;

    hl_segments_of(image, &segments);
    while (hl_segments_next(&segments, PT_LOAD, &segment)) {
        uintptr_t start = image->bias + segment.p_vaddr;
        char *end = append_number(append_text(name, "map_files/"), start & ~page_mask, 16);
        append_number(append_text(end, "-"), (start + segment.p_filesz + page_mask) & ~page_mask,
                      16);
        if (read_process_link(name, link, path))
            return true;
    }
    return false;
}

static bool path_of_name(uintptr_t name, char *path)
{
    if (!hl_read_string(path, name, PATH_MAX))
        return false;
    if (path[0] == '/')
        return true;

    long size = HL_SYS(getcwd, path, PATH_MAX);
    if (size <= 0)
        return false;
    path[size - 1] = '/';
    return hl_read_string(path + size, name, PATH_MAX - size);
}

static bool strip_deleted_mark(char *path)
{
    static const char mark[] = " (deleted)";
    size_t size = strlen(path) + 1;

    if (size < sizeof mark || memcmp(path + size - sizeof mark, mark, sizeof mark) != 0)
        return false;
    path[size - sizeof mark] = '\0';
    return true;
}

static void note_size_and_time(const char *path, struct hl_module_record *record)
{
    struct stat status;

    if (HL_SYS(newfstatat, AT_FDCWD, path, &status, 0) != 0)
        return;
    record->file_size = status.st_size;
    record->modified_unix_ns = status.st_mtim.tv_sec * 1000000000ULL + status.st_mtim.tv_nsec;
}

/* After `ld.so PROGRAM` the process's executable is the loader. */
static bool was_run_by_kernel(const struct hl_elf_image *image)
{
    Elf64_Phdr interpreter;

    return image->kind == HL_ELF_EXECUTABLE &&
           (hl_auxiliary.loader || !hl_elf_image_segment(image, PT_INTERP, &interpreter));
}

void hl_elf_image_find_file(const struct hl_elf_image *image, struct hl_module_record *record)
{
    char link[LINK_NAME_SIZE], *path = record->path;

    if (image->kind == HL_ELF_VDSO) {
        append_text(path, "[vdso]");
    } else if ((was_run_by_kernel(image) && read_process_link("exe", link, path)) ||
               path_of_mapping(image, link, path)) {
        bool is_deleted = strip_deleted_mark(path);
        /* The link to a library takes privilege to follow. No file in its place has these. */
        record->file_size = record->modified_unix_ns = is_deleted;
        note_size_and_time(is_deleted ? link : path, record);
    } else if (path_of_name(image->name, path)) {
        note_size_and_time(path, record);
    } else {
        append_text(path, "/[unknown]");
    }
}

#include "symbols/cache.h"

#include "base/clock.h"
#include "base/private_folder.h"

#include <dirent.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    CACHE_SIZE = 256 << 20, /* a cluster's /tmp is often memory */
    MOST_FILES = 1000,
    /* Past this, reading a module's answers would take longer than finding them again. */
    MOST_ANSWER_BYTES = 4 << 20,
};

static char *cache_folder(void)
{
    const char *home = secure_getenv("XDG_CACHE_HOME");
    struct hl_error unwanted;
    char *parent = home && home[0] == '/' ? xstrdup(home) : hl_private_folder(&unwanted);

    if (!parent)
        return nullptr;
    mkdir(parent, S_IRWXU);
    char *folder = reconcat(parent, parent, "/hotline", nullptr);
    if (hl_make_private_folder(folder, &unwanted))
        return folder;
    free(folder);
    return nullptr;
}

char *hl_cache_path(const struct hl_elf *file, const char *suffix)
{
    char *folder = cache_folder();
    const void *build_id = nullptr;
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &build_id);
    uint64_t content = size > 0 ? hl_hash_bytes(build_id, size) : file->status.st_ino;
    uint64_t version = hl_hash_pair(file->status.st_size, hl_timespec_ns(file->status.st_mtim));
    char *path = folder ? xasprintf("%s/%016" PRIx64 "-%016" PRIx64 "-" HL_VERSION "%s", folder,
                                    content, version, suffix)
                        : nullptr;

    free(folder);
    return path;
}

struct kept_file {
    time_t used;
    off_t size;
    char *name;
};

static int newest_first(const void *left, const void *right)
{
    return HL_COMPARE(((const struct kept_file *)right)->used,
                      ((const struct kept_file *)left)->used);
}

void hl_cache_trim(void)
{
    char *path = cache_folder();
    DIR *folder = path ? opendir(path) : nullptr;
    HL_VECTOR(struct kept_file) files = {};
    struct stat status;
    off_t total = 0;

    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode))
            HL_PUSH(files, (struct kept_file){HL_MAX(status.st_atime, status.st_mtime),
                                              status.st_size, xstrdup(entry->d_name)});
    HL_SORT(files, newest_first);
    HL_EACH(file, files) {
        if (total + file->size > CACHE_SIZE || file - files.at >= MOST_FILES)
            unlinkat(dirfd(folder), file->name, 0);
        else
            total += file->size;
        free(file->name);
    }
    if (folder)
        closedir(folder);
    free(files.at);
    free(path);
}

int hl_cache_open(const struct hl_symbols *symbols)
{
    char *path = hl_cache_path(hl_binary_dwarf_file(symbols->binary), ".answers");
    int file = path ? open(path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600) : -1;

    free(path);
    return file;
}

/* The file is payloads, each after its size. They check themselves, so a reader needs no lock: it
 * stops before one that is half-written or damaged. */
void hl_cache_read(int file, struct hl_resolver *resolver)
{
    struct hl_error unwanted;
    uint32_t size;
    off_t at = lseek(file, 0, SEEK_CUR);

    while (pread(file, &size, sizeof size, at) == sizeof size && size <= MOST_ANSWER_BYTES) {
        void *bytes = xmalloc(size);
        bool sound = pread(file, bytes, size, at + sizeof size) == size &&
                     hl_read_payload(resolver, bytes, size, true, &unwanted);
        free(bytes);
        if (!sound)
            break;
        at += sizeof size + size;
    }
    lseek(file, at, SEEK_SET);
}

void hl_cache_append(int file, struct hl_payload payload)
{
    uint32_t size = payload.count;
    struct iovec parts[] = {{&size, sizeof size}, {payload.at, size}};
    off_t sound_size = lseek(file, 0, SEEK_CUR);

    if (size <= MOST_ANSWER_BYTES &&
        ftruncate(file, sound_size + size > MOST_ANSWER_BYTES ? 0 : sound_size) == 0 &&
        writev(file, parts, HL_COUNT_OF(parts)) < 0)
        lseek(file, 0, SEEK_SET);
}

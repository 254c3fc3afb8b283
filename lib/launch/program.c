#include "launch/program.h"

#include "base/text.h"
#include "settings/launcher.h"

#include <fcntl.h>
#include <libiberty/libiberty.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Options of launchers whose value may well be the name of a program: `--map-by node`. */
static const char options_with_words[] =
    "--map-by -map-by --bind-to -bind-to --rank-by -rank-by -H -host --host -hosts -x -launcher "
    "-launcher-exec -bootstrap -bootstrap-exec --launch-agent -p --partition -J --job-name -w "
    "--nodelist -A --account -C --constraint -q --qos --prolog --epilog --task-prolog";
static const char options_with_pairs[] = "--mca -mca --gmca --prtemca --pmixmca -genv -env";

static bool is_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool is_executable(const char *path)
{
    return access(path, X_OK) == 0 && is_file(path);
}

char *hl_find_program(const char *word)
{
    const char *folders = getenv("PATH");

    if (strchr(word, '/'))
        return is_executable(word) ? xstrdup(word) : nullptr;
    while (folders) {
        int length = (int)strcspn(folders, ":");
        char *path = xasprintf("%.*s%s%s", length, folders, length ? "/" : "", word);
        if (is_executable(path))
            return path;
        free(path);
        folders = folders[length] ? folders + length + 1 : nullptr;
    }
    return nullptr;
}

/* Returns how many bytes it read. */
static size_t read_part(const char *path, void *bytes, size_t size, uint64_t offset)
{
    int file = is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t count = file < 0 ? 0 : pread(file, bytes, size, (off_t)offset);

    if (file >= 0)
        close(file);
    return count > 0 ? (size_t)count : 0;
}

bool hl_is_text_file(const char *path)
{
    char start[EI_NIDENT];
    size_t size = read_part(path, start, sizeof start, 0);

    return size && !memchr(start, '\0', size);
}

static bool is_shell(const char *word)
{
    return hl_is_one_of(lbasename(word), "sh bash dash ash zsh ksh mksh csh tcsh fish");
}

bool hl_starts_ranks(const char *word)
{
    return hl_is_launcher(word,
                          "none mpirun mpiexec mpiexec.hydra orterun prterun srun aprun flux");
}

enum word_kind { WORD_OTHER, WORD_SCRIPT, WORD_PROGRAM };

static enum word_kind kind_of(const char *word, const char *skip)
{
    char *path = *word == '-' || hl_is_launcher(word, skip) ? nullptr : hl_find_program(word);
    enum word_kind kind = !path ? WORD_OTHER : hl_is_text_file(path) ? WORD_SCRIPT : WORD_PROGRAM;

    free(path);
    return kind;
}

/* Returns nullptr if no word of WORDS will do. */
static const char *first_program(char *const *words, const char *skip)
{
    int values_left = 0;

    for (char *const *word = words; *word; word++) {
        if (values_left-- > 0)
            continue;
        values_left =
            hl_is_one_of(*word, options_with_pairs) ? 2 : hl_is_one_of(*word, options_with_words);
        enum word_kind kind = kind_of(*word, skip);
        if (kind == WORD_OTHER && word > words && is_shell(word[-1]) && is_file(*word))
            kind = WORD_SCRIPT;
        bool wraps_next = kind == WORD_SCRIPT && word[1] && strchr(word[1], '/') &&
                          kind_of(word[1], skip) != WORD_OTHER;
        if (kind != WORD_OTHER && !wraps_next)
            return *word;
    }
    return nullptr;
}

char *hl_guess_program(char *const *command, const char *skip)
{
    const char *found = first_program(command, skip);

    for (char *const *word = command; !found && word[0] && word[1] && word[2]; word++) {
        if (!is_shell(word[0]) || strcmp(word[1], "-c") != 0)
            continue;
        char **words = buildargv(word[2]);
        char *inner = (found = first_program(words, skip)) ? xstrdup(found) : nullptr;
        freeargv(words);
        if (inner)
            return inner;
    }
    return xstrdup(found ? found : command[0]);
}

static bool has_interpreter(const char *path, const ElfW(Ehdr) * header)
{
    ElfW(Phdr) segment;

    for (uint64_t i = 0; i < header->e_phnum; i++)
        if (read_part(path, &segment, sizeof segment, header->e_phoff + i * sizeof segment) &&
            segment.p_type == PT_INTERP)
            return true;
    return false;
}

static bool gains_privileges(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 &&
           ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
            (status.st_mode & S_ISGID && status.st_gid != getgid()) ||
            (getuid() != 0 && getxattr(path, "security.capability", nullptr, 0) > 0));
}

static const char *why_not_preloadable(const char *path)
{
    ElfW(Ehdr) header, own_header;

    if (gains_privileges(path))
        return "is setuid, setgid or has capabilities, so the loader ignores LD_PRELOAD; "
               "run a plain copy of it";
    if (read_part(path, &header, sizeof header, 0) < sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        !read_part("/proc/self/exe", &own_header, sizeof own_header, 0))
        return nullptr;
    if (header.e_machine != own_header.e_machine ||
        header.e_ident[EI_CLASS] != own_header.e_ident[EI_CLASS])
        return "is built for another architecture than hotline's library";
    if (!has_interpreter(path, &header))
        return "is linked statically, so nothing can be preloaded into it; "
               "link it with the flags in serial.flag";
    return nullptr;
}

const char *hl_why_not_preloadable(const char *program)
{
    char *path = hl_find_program(program);
    const char *why = path ? why_not_preloadable(path) : nullptr;

    free(path);
    return why;
}

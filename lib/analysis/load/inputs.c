#include "analysis/load/inputs.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <libiberty/libiberty.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FOREIGN_ENTRY_LIMIT = 2000, /* a folder with so many entries before a profile is no result */
    PROFILES_FOR_AGE = 4,
};

typedef HL_VECTOR(const char *) path_list;

static const char *join(struct hl_inputs *inputs, const char *folder, const char *name)
{
    bool is_here = strcmp(folder, ".") == 0;
    char *path = concat(is_here ? "" : folder, is_here || hl_ends_with(folder, "/") ? "" : "/",
                        name, nullptr);

    return hl_intern_and_free(&inputs->strings, path);
}

/* Numbers compare by value, and pc_hits_0.hotline comes before pc_hits_0.4711.hotline. */
static int compare_paths(const void *a, const void *b)
{
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    size_t same = 0;

    while (left[same] && left[same] == right[same])
        same++;
    if (same && left[same - 1] == '.') {
        int plain_first = !strcmp(right + same - 1, HL_PROFILE_SUFFIX) -
                          !strcmp(left + same - 1, HL_PROFILE_SUFFIX);
        if (plain_first)
            return plain_first;
    }
    return strverscmp(left, right);
}

/* Adds the profiles in FOLDER to PROFILES, and what may be folders to FOLDERS unless it is nullptr.
 * Without FOLDERS this is only a search, and gives up on a large folder of other things. */
static bool list_folder(struct hl_inputs *inputs, const char *folder, path_list *profiles,
                        path_list *folders)
{
    DIR *listing = opendir(folder);
    const char *suffix = inputs->wants_dumps ? HL_DUMP_SUFFIX : HL_PROFILE_SUFFIX;
    size_t before = profiles->count, entries = 0;

    if (!listing)
        return false;
    for (struct dirent *entry; (entry = readdir(listing));) {
        /* `hotline run -o` sets an older run aside in previous-N; that is no part of this one. */
        if (entry->d_type != DT_REG &&
            (entry->d_name[0] == '.' || hl_starts_with(entry->d_name, "previous-")))
            continue;
        if (entry->d_type != DT_DIR && hl_ends_with(entry->d_name, suffix))
            HL_PUSH(*profiles, join(inputs, folder, entry->d_name));
        else if (folders && entry->d_type != DT_REG)
            HL_PUSH(*folders, join(inputs, folder, entry->d_name));
        else if (!folders && profiles->count == before && ++entries > FOREIGN_ENTRY_LIMIT)
            break;
    }
    closedir(listing);
    return true;
}

/* When the run in PROFILES started; 0 if there are none. Files' own times change with each copy. */
static uint64_t start_of(path_list *profiles)
{
    struct hl_reader reader = {};
    uint64_t latest = profiles->count ? 1 : 0;

    HL_SORT(*profiles, compare_paths);
    for (size_t i = 0; i < HL_MIN(profiles->count, PROFILES_FOR_AGE); i++)
        if (hl_reader_open(&reader, profiles->at[i]) && hl_reader_next(&reader) &&
            hl_part_process(&reader.part))
            latest = HL_MAX(latest, hl_part_process(&reader.part)->start_unix_ns);
    hl_reader_free(&reader);
    return latest;
}

/* The current folder or one of those in it; nullptr if none has profiles. */
static const char *find_newest_result(struct hl_inputs *inputs)
{
    path_list profiles = {}, folders = {};

    list_folder(inputs, ".", &profiles, &folders);
    uint64_t newest_start = start_of(&profiles);
    const char *newest = profiles.count ? "." : nullptr;

    HL_SORT(folders, compare_paths);
    HL_EACH(folder, folders) {
        profiles.count = 0;
        list_folder(inputs, *folder, &profiles, nullptr);
        uint64_t start = start_of(&profiles);
        if (start && start >= newest_start) {
            newest_start = start;
            newest = *folder;
        }
    }
    free(profiles.at);
    free(folders.at);
    return newest;
}

static bool no_dumps(const char *folder, struct hl_error *error)
{
    return hl_fail(error,
                   "%s: no stacks (*" HL_DUMP_SUFFIX
                   ") in this folder; a job leaves them when it gets SIGUSR2",
                   folder);
}

static bool add_folder(struct hl_inputs *inputs, const char *folder, struct hl_error *error)
{
    path_list profiles = {}, folders = {};

    if (!list_folder(inputs, folder, &profiles, &folders))
        return hl_fail(error, "%s: %s", folder, strerror(errno));
    if (!profiles.count)
        HL_EACH(inner, folders)
            list_folder(inputs, *inner, &profiles, nullptr);
    HL_SORT(profiles, compare_paths);
    HL_EACH(path, profiles)
        HL_PUSH(inputs->files, (struct hl_input){*path, inputs->arguments.count - 1, nullptr});
    free(profiles.at);
    free(folders.at);
    if (!profiles.count && inputs->wants_dumps)
        return no_dumps(folder, error);
    return profiles.count ||
           hl_fail(error, "%s: no profiles (*" HL_PROFILE_SUFFIX ") in this folder", folder);
}

static bool add_argument(struct hl_inputs *inputs, const char *path, struct hl_error *error)
{
    struct stat status;

    HL_PUSH(inputs->arguments, hl_intern(&inputs->strings, path));
    if (stat(path, &status) != 0)
        return hl_fail(error, "%s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return add_folder(inputs, path, error);
    hl_add_input(inputs, path, HL_NONE);
    return true;
}

/* The profile beside PATH if that is a text; or else PATH. */
static const char *profile_for(struct hl_inputs *inputs, const char *path)
{
    if (!hl_ends_with(path, ".txt") || inputs->wants_dumps)
        return path;
    const char *profile = hl_intern_format(&inputs->strings, "%.*s" HL_PROFILE_SUFFIX,
                                           (int)(strlen(path) - strlen(".txt")), path);
    return access(profile, F_OK) == 0 ? profile : path;
}

/* `pc_hits_*` names each profile twice, once by its text. */
static bool add_arguments(struct hl_inputs *inputs, char *const *paths, size_t count,
                          struct hl_error *error)
{
    struct hl_strings named = {};
    bool added = true;

    for (size_t i = 0; i < count; i++)
        hl_intern_id(&named, paths[i], strlen(paths[i]));
    size_t named_count = named.texts.count;
    for (size_t i = 0; added && i < count; i++) {
        const char *path = profile_for(inputs, paths[i]);
        if (path == paths[i] || hl_intern_id(&named, path, strlen(path)) >= named_count)
            added = add_argument(inputs, path, error);
    }
    hl_strings_free(&named);
    return added;
}

static void add_shared_symbols(struct hl_inputs *inputs)
{
    struct hl_strings folders = {};

    HL_EACH(file, inputs->files)
        hl_intern_id(&folders, file->path, (size_t)(lbasename(file->path) - file->path));
    HL_EACH(folder, folders.texts) {
        const char *path = hl_intern_format(&inputs->strings, "%s" HL_SHARED_SYMBOLS_NAME, *folder);
        struct stat status;
        if (stat(path, &status) == 0)
            hl_add_input(inputs, path, HL_NONE);
    }
    hl_strings_free(&folders);
}

bool hl_find_inputs(struct hl_inputs *inputs, char *const *paths, size_t path_count,
                    struct hl_error *error)
{
    if (path_count == 0) {
        const char *newest = find_newest_result(inputs);
        if (!newest && inputs->wants_dumps)
            return no_dumps(".", error);
        if (!newest)
            return hl_fail(error, "no result in this folder; name one, or make one with "
                                  "`hotline run PROGRAM`");
        if (!add_argument(inputs, newest, error))
            return false;
    }
    if (!add_arguments(inputs, paths, path_count, error))
        return false;
    add_shared_symbols(inputs);
    return true;
}

void hl_add_input(struct hl_inputs *inputs, const char *path, hl_id folder)
{
    HL_PUSH(inputs->files, (struct hl_input){hl_intern(&inputs->strings, path), folder, nullptr});
}

void hl_inputs_free(struct hl_inputs *inputs)
{
    free(inputs->files.at);
    free(inputs->arguments.at);
    hl_strings_free(&inputs->strings);
}

bool hl_open_input(struct hl_reader *reader, const struct hl_input *input)
{
    if (input->image)
        return hl_reader_open_image(reader, input->path, input->image->bytes, input->image->size);
    return hl_reader_open(reader, input->path);
}

bool hl_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

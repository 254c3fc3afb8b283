/* Each rank leaves a request in a private folder and waits for its turn. Whoever has the turn
 * serves all the requests and removes them, so the others find their work done. */
#include "views/resolve.h"

#include "base/intern.h"
#include "base/output.h"
#include "base/private_folder.h"
#include "base/text.h"
#include "format/reader.h"
#include "symbols/lock.h"

#include <dirent.h>
#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REQUEST_SUFFIX ".request"

/* Ranks end within moments of each other. It is cheaper to wait for them than to start again. */
enum { GATHERING_PAUSE_US = 20000, MOST_GATHERING_PAUSES = 10 };

struct requests {
    HL_VECTOR(struct hl_resolve_target) targets;
    HL_VECTOR(const char *) files; /* for each target */
    struct hl_strings strings;
};

/* The same for the ranks of one job that run one executable; 0 for a process without neighbours. */
static uint64_t queue_key(const char *profile, int pid)
{
    struct hl_reader reader = {0};
    struct stat executable = {0};
    char *link = xasprintf("/proc/%d/exe", pid);
    bool is_rank = hl_reader_open(&reader, profile) && hl_reader_next(&reader) &&
                   hl_part_process(&reader.part) && hl_part_process(&reader.part)->rank_count > 1;
    uint64_t key = is_rank && stat(link, &executable) == 0
                       ? hl_hash_pair(reader.header.run_id, executable.st_ino)
                       : 0;

    hl_reader_free(&reader);
    free(link);
    return key;
}

/* A request is the profile's path and the text's, each followed by a NUL. */
static bool write_request(const char *file, const struct hl_resolve_target *target)
{
    struct hl_output output;
    struct hl_error unwanted;

    if (!hl_output_open(&output, file, &unwanted))
        return false;
    fprintf(output.stream, "%s%c%s%c", target->profile, '\0', target->text, '\0');
    return hl_output_commit(&output, &unwanted);
}

static void read_request(struct requests *requests, const char *file)
{
    char bytes[2 * PATH_MAX + 2] = "";
    FILE *stream = fopen(file, "re");

    if (stream && fread(bytes, 1, sizeof bytes - 2, stream) > 0) {
        HL_PUSH(requests->targets,
                (struct hl_resolve_target){
                    .profile = hl_intern(&requests->strings, bytes),
                    .text = hl_intern(&requests->strings, bytes + strlen(bytes) + 1)});
        HL_PUSH(requests->files, file);
    }
    if (stream)
        fclose(stream);
}

/* Returns whether there were new ones. */
static bool collect(struct requests *requests, const char *queue)
{
    size_t before = requests->files.count;
    DIR *folder = opendir(queue);

    for (struct dirent *entry;
         folder && requests->files.count < HL_MOST_SELF_CONTAINED && (entry = readdir(folder));) {
        size_t known = requests->strings.texts.count;
        const char *file = hl_intern_format(&requests->strings, "%s/%s", queue, entry->d_name);
        if (requests->strings.texts.count > known && hl_ends_with(file, REQUEST_SUFFIX))
            read_request(requests, file);
    }
    if (folder)
        closedir(folder);
    return requests->files.count > before;
}

/* After a failure all requests stay, so that each rank tries for itself and reports its own. */
static void serve(const char *queue, const char *own_request,
                  const struct hl_symbol_options *options)
{
    struct requests requests = {0};
    struct hl_error unwanted;

    read_request(&requests, hl_intern(&requests.strings, own_request));
    for (int pauses = 0; pauses < MOST_GATHERING_PAUSES; pauses++) {
        usleep(GATHERING_PAUSE_US);
        if (!collect(&requests, queue))
            break;
    }
    if (hl_resolve_profiles(requests.targets.at, requests.targets.count, options, &unwanted))
        HL_EACH(file, requests.files)
            unlink(*file);
    free(requests.targets.at);
    free(requests.files.at);
    hl_strings_free(&requests.strings);
}

/* Returns whether TARGET has been resolved. */
static bool queue_up(const char *folder, uint64_t key, const struct hl_resolve_target *target,
                     const struct hl_symbol_options *options)
{
    char *queue = xasprintf("%s/queue-%lx-%016" PRIx64, folder, hl_node_id(), key);
    char *request = xasprintf("%s/%d" REQUEST_SUFFIX, queue, getpid());
    bool served = false;

    mkdir(queue, S_IRWXU);
    if (write_request(request, target)) {
        int lock = hl_lock(&key, 1);
        if (lock >= 0 && access(request, F_OK) == 0)
            serve(queue, request, options);
        served = unlink(request) != 0;
        if (lock >= 0)
            close(lock);
    }
    rmdir(queue);
    free(request);
    free(queue);
    return served;
}

bool hl_resolve_with_neighbours(const struct hl_resolve_target *target,
                                const struct hl_symbol_options *options, struct hl_error *error)
{
    struct hl_error unwanted;
    bool can_queue =
        !target->live && target->profile[0] == '/' && target->text && target->text[0] == '/';
    uint64_t key = can_queue ? queue_key(target->profile, options->pid) : 0;
    char *folder = key ? hl_private_folder(&unwanted) : NULL;
    bool served = folder && queue_up(folder, key, target, options);

    free(folder);
    return served || hl_resolve_profiles(target, 1, options, error);
}

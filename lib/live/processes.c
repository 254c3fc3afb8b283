#include "live/processes.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct kinship {
    pid_t pid, parent;
};

typedef HL_VECTOR(struct kinship) kinships;

static FILE *open_proc_file(pid_t pid, const char *name)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    return fopen(path, "re");
}

static pid_t parent_of(pid_t pid)
{
    char text[256] = "";
    FILE *file = open_proc_file(pid, "stat");

    if (!file)
        return 0;
    size_t size = fread(text, 1, sizeof text - 1, file);
    fclose(file);
    /* "PID (NAME) S PARENT", where the name may hold anything. */
    const char *name_end = memrchr(text, ')', size);
    return name_end ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10) : 0;
}

static hl_pids numbered_entries(const char *path)
{
    hl_pids numbers = {0};
    DIR *folder = opendir(path);

    if (!folder)
        return numbers;
    for (struct dirent *entry; (entry = readdir(folder));) {
        pid_t number = (pid_t)strtol(entry->d_name, NULL, 10);
        if (number > 0)
            HL_PUSH(numbers, number);
    }
    closedir(folder);
    return numbers;
}

static hl_pids threads_of(pid_t pid)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/task", pid);
    return numbered_entries(path);
}

static bool is_ours(pid_t pid)
{
    char line[256];
    bool ours = false;
    FILE *status = open_proc_file(pid, "status");

    if (!status)
        return false;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "Uid:", strlen("Uid:")) == 0)
            ours = strtoul(line + strlen("Uid:"), NULL, 10) == getuid();
    fclose(status);
    return ours;
}

/* Asks the last thread, since a main thread that has ended shows no mappings. */
static bool has_library(pid_t pid)
{
    hl_pids threads = threads_of(pid);
    FILE *maps = threads.count ? open_proc_file(threads.at[threads.count - 1], "maps") : NULL;
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;

    free(threads.at);
    if (!maps)
        return false;
    while (!found && getline(&line, &capacity, maps) > 0)
        found = strstr(line, " /memfd:hotline (deleted)\n");
    free(line);
    fclose(maps);
    return found;
}

static hl_pids family_of(pid_t root)
{
    hl_pids everyone = numbered_entries("/proc");
    kinships kin = {0};
    hl_pids family = {0};

    HL_EACH(pid, everyone)
        if (*pid != root)
            HL_PUSH(kin, (struct kinship){*pid, parent_of(*pid)});
    HL_PUSH(family, root);
    for (size_t i = 0; i < family.count; i++)
        HL_EACH(link, kin)
            if (link->parent == family.at[i])
                HL_PUSH(family, link->pid);
    free(kin.at);
    free(everyone.at);
    return family;
}

hl_pids hl_find_job_processes(pid_t root)
{
    hl_pids family = family_of(root);
    hl_pids found = {0};

    HL_EACH(pid, family)
        if (*pid != getpid() && is_ours(*pid) && has_library(*pid))
            HL_PUSH(found, *pid);
    free(family.at);
    return found;
}

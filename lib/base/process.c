#include "base/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As proc(5) counts them. */
enum { STATE = 3, PARENT = 4, THREAD_COUNT = 20, START_TICKS = 22 };

struct hl_process_status hl_process_status(pid_t pid)
{
    char text[1024];
    uint64_t fields[START_TICKS + 1] = {0};

    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    FILE *file = fopen(text, "re");
    if (!file)
        return (struct hl_process_status){0};
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);

    /* "PID (NAME) STATE PARENT ...", where the name may hold anything. */
    char *at = strrchr(text, ')');
    if (!at || strlen(at) < sizeof ") R")
        return (struct hl_process_status){0};
    char state = at[2];
    at += strlen(") R");
    for (int field = STATE + 1; field <= START_TICKS; field++)
        fields[field] = strtoull(at, &at, 10);
    return (struct hl_process_status){state, state == 'Z' && fields[THREAD_COUNT] <= 1,
                                      (pid_t)fields[PARENT], fields[START_TICKS]};
}

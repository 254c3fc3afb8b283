/* Idle children of `hotline run`, each with a line to it. */
#ifndef HL_LAUNCH_HELPER_H
#define HL_LAUNCH_HELPER_H

#include <sys/types.h>

struct hl_helper {
    pid_t pid; /* -1 if it could not be started */
    int line;  /* a socket; the helper's end reads nothing once this process has died */
};

/* Forks a child that calls WORK with its end of the line, and then exits. The child goes by NAME,
 * so that what is meant for `hotline run` and sent by name does not reach it. */
struct hl_helper hl_helper_start(const char *name, void (*work)(int line, void *context),
                                 void *context);

/* Kills the helper and waits for it. */
void hl_helper_stop(const struct hl_helper *helper);

#endif

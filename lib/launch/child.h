/* Runs the user's command as if `hotline run` were not in between. */
#ifndef HL_LAUNCH_CHILD_H
#define HL_LAUNCH_CHILD_H

#include "settings/settings.h"

#include <signal.h>
#include <sys/types.h>

/* How this process took signals when it started. */
struct hl_inherited_signals {
    sigset_t mask;
    struct sigaction on_child;
};

/* From now on signals wait, to be passed on by hl_wait_for_child. */
struct hl_inherited_signals hl_hold_signals(void);

/* Lets Ctrl-C end this process again. Those that came before are dropped. */
void hl_allow_interrupt(void);

/* Becomes COMMAND; or says why not, and exits with a shell's 126 or 127. */
[[noreturn]] void hl_become(char **command, const struct hl_inherited_signals *signals);

struct hl_child {
    pid_t pid;
    bool started; /* if not, it has said why, and ends like hl_become */
};

/* The child is killed if this process is. Its pid is -1 if there can be none. */
struct hl_child hl_start_child(char **command, const struct hl_inherited_signals *signals);

/* Relays signals until CHILD has ended, and returns its status as waitpid gives it. */
int hl_wait_for_child(pid_t child, const struct hl_settings *settings);

/* Exits with the same status as the child, or dies by the same signal. */
[[noreturn]] void hl_end_like(int wait_status);

#endif

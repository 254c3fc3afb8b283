/* Passes the signals that `hotline run` gets on to its job, so that each arrives once.
 *
 * The terminal's Ctrl-C and the launchers' signals go to a whole process group, and reach the job
 * without help. The kernel does not say whether a signal was sent that way, but a witness in the
 * group gets only those that were. */
#ifndef HL_LAUNCH_RELAY_H
#define HL_LAUNCH_RELAY_H

#include "launch/helper.h"
#include "settings/settings.h"

struct hl_relay {
    pid_t child;
    const struct hl_settings *settings;
    struct hl_helper witness;
};

/* The signals to be relayed are blocked. */
struct hl_relay hl_relay_start(pid_t child, const struct hl_settings *settings);

/* A dump signal goes to the job's programs, through a launcher where that is known to pass it on,
 * and to nothing that it would kill. Any other signal goes to the child. One that the child
 * itself has sent goes nowhere. */
void hl_relay_signal(const struct hl_relay *relay, int signal, bool from_child);

void hl_relay_stop(const struct hl_relay *relay);

#endif

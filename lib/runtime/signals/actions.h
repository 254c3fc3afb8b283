/* Signal actions as the program sees them. Signal-safe.
 *
 * What is really installed follows from the program's wish:
 *   SIGPROF                                          always ours, which passes on what is not
 *   the default of a dump, crash or ending signal    ours
 *   a function                                       a thin relay to it, with its flags and mask
 *   anything else                                    as wished */
#ifndef HL_RUNTIME_ACTIONS_H
#define HL_RUNTIME_ACTIONS_H

#include "runtime/os.h"

typedef void hl_handler(int signal, siginfo_t *info, void *context);

struct hl_action {
    _Atomic sighandler_t disposition;
    hl_handler *_Atomic function; /* the last disposition that was one; never stale in a race */
    hl_signals mask;
    int flags;
    void (*restorer)(void);
    bool is_mpi_internal; /* set inside MPI_Init, on a dump signal that the program left alone */
    bool has_handled_fault;
};

/* Installs what the process's role needs. Call it again when the role changes. */
void hl_actions_take_over(void);

/* Installs the program's own actions, except for SIGPROF, which timers may still send. */
void hl_actions_hand_back(void);

/* Stands in for sigaction, errno and all. */
int hl_action_change(int signal, const struct sigaction *wanted, struct sigaction *old);

const struct hl_action *hl_program_action(int signal);

/* For a signal that is about to go to the program's function: applies SA_RESETHAND. Returns false
 * if another delivery used the function up. */
bool hl_action_consume(int signal);

/* The program's SIGSEGV handler is entered on our alternate stack, to catch a stack overflow, until
 * this says that the program takes other faults. */
void hl_action_stop_guarding(void);
bool hl_action_is_guarding(int signal);

/* Bracket MPI_Init with true and false. */
void hl_actions_note_mpi_init(bool is_inside);

/* Before an exec or a spawn: if the program ignores SIGPROF, really does, so that it is inherited.
 */
void hl_actions_reveal(void);
void hl_actions_conceal(void);

/* Really sets the default action. */
void hl_action_abdicate(int signal);

bool hl_is_dump_signal(int signal);
bool hl_is_crash_signal(int signal);

#endif

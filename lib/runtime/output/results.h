/* Turns the profile into the files that the user reads. Signal-safe. Call these with every
 * asynchronous signal blocked, on a roomy stack, in a process that has a profile. */
#ifndef HL_RUNTIME_RESULTS_H
#define HL_RUNTIME_RESULTS_H

#include "format/profile.h"

#include <stdbool.h>

/* Brings the profile on disk up to date. */
void hl_flush_results(void);

/* Likewise, and its text too. */
void hl_refresh_results(void);

/* Whether hl_write_final_results will wait for the command. */
bool hl_final_results_take_time(void);

void hl_write_final_results(enum hl_ending ending, int status);

#endif

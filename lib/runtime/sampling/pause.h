/* When samples count: between --delay and the end of --duration, and not while the program has
 * paused them. It holds for the whole process, and for children that it forks. Signal-safe. */
#ifndef HL_RUNTIME_PAUSE_H
#define HL_RUNTIME_PAUSE_H

#include <stdbool.h>
#include <stdint.h>

/* For a new profile. */
void hl_pause_start(void);

void hl_set_paused(bool is_paused);

/* NOW is hl_now(). */
bool hl_is_paused(uint64_t now);

#endif

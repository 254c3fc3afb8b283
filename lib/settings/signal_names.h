/* Signals by name. */
#ifndef HL_SETTINGS_SIGNAL_NAMES_H
#define HL_SETTINGS_SIGNAL_NAMES_H

#include "settings/parse.h"

/* "SEGV" for SIGSEGV; NULL for a real-time or unknown signal. */
const char *hl_signal_name(int signal);

/* Reads USR1, SIGUSR1, 10, RTMIN+2 or RTMAX-1. Returns 0 for anything else. */
int hl_parse_signal(struct hl_word word);

#endif

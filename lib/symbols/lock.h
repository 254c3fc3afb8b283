/* Lets the processes of one user on one node take turns at work that they would all repeat. */
#ifndef HL_SYMBOLS_LOCK_H
#define HL_SYMBOLS_LOCK_H

#include <stddef.h>
#include <stdint.h>

/* Takes the locks of all KEYS at once, so no two takers can wait for each other. Closing the
 * descriptor that it returns gives them back. Returns -1 if there is no private folder, or after
 * waiting for some seconds: the holder may be stopped, and doing without only costs time. */
int hl_lock(const uint64_t *keys, size_t count);

#endif

/* File work that the program cannot notice. */
#ifndef HL_RUNTIME_ERRAND_H
#define HL_RUNTIME_ERRAND_H

/* Runs RUN(ARGUMENT) to its end, with every signal blocked, on a 128 KB stack of its own, and with
 * a private descriptor table that holds stderr. So it works when the program's table is full, races
 * with none of the program's opens and closes, and its SIGPIPE or SIGXFSZ reaches nobody.
 * RUN acts as another thread of this process that shares the caller's thread-local data.
 * Returns RUN's result, or -ENOMEM. Signal-safe; needs little stack; may be nested. */
long hl_errand(long (*run)(void *), void *argument);

#endif

/* File work that the program cannot notice. */
#ifndef HL_RUNTIME_ERRAND_H
#define HL_RUNTIME_ERRAND_H

/* Runs RUN(ARGUMENT) to its end, with every signal blocked, on a 128 KB stack of its own. RUN has
 * stderr and can open two more files, even if the program's table is full; it races with none of
 * the program's opens and closes, and its SIGPIPE or SIGXFSZ reaches nobody. To that end it may run
 * as another thread, which shares the caller's thread-local data. It closes what it opens.
 * Returns RUN's result, or -ENOMEM. Signal-safe; needs little stack; may be nested. */
long hl_errand(long (*run)(void *), void *argument);

#endif

/* Stdout as a screen that is redrawn, if it is a terminal. */
#ifndef HL_LIVE_SCREEN_H
#define HL_LIVE_SCREEN_H

#include <stddef.h>
#include <stdint.h>

/* Keys are read as they are typed, and the signals that end a command only end a pause, so that
 * the terminal is always put back. What was drawn last stays in view. */
void hl_screen_open(void);
void hl_screen_close(void);

/* How many lines fit; 0 if stdout is no terminal. */
size_t hl_screen_height(void);

/* On a terminal, what is printed next replaces what is there. */
void hl_screen_clear(void);

/* Shows what was printed, and waits. Returns false if the user wants no more. */
bool hl_screen_pause(uint64_t nanoseconds);

#endif

/* Samples blocked time, under HOTLINE_WALL. Signal-safe.
 *
 * Any signal can cut a wait short, and a thread or a child of ours would be seen. So the watcher is
 * a detached process that shares the program's memory: it learns from /proc where each thread
 * sleeps, walks that stack and adds to the same profile. The program is never interrupted. */
#ifndef HL_RUNTIME_WATCHER_H
#define HL_RUNTIME_WATCHER_H

/* Does nothing unless the settings ask for it. The profile has its file by now. */
void hl_watcher_start(void);

void hl_watcher_stop(void);

#endif

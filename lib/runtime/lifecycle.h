/* Starts the runtime in a process, in its threads, and in the children that it forks. */
#ifndef HL_RUNTIME_LIFECYCLE_H
#define HL_RUNTIME_LIFECYCLE_H

#include "runtime/threads.h"

/* Makes this copy of the runtime the active one, on the main thread. LIBRARY is as for
 * hl_command_note_library. May run before libc's initialisers. */
void hl_start(char **arguments, char **environment, const char *library);

/* In the creator: readies a thread that will start as START says. Returns NULL if the thread must
 * go without us. If the thread is never made, pass the result to hl_thread_release. */
struct hl_thread *hl_prepare_thread(struct hl_thread_start start);

/* In the new thread. It is followed until its last destructor has run. */
void hl_begin_thread(struct hl_thread *self);

/* For a thread that libc started by itself, and that may have been here before. */
void hl_adopt_thread(void);

/* Writes the profile as it is, and makes the runtime passive for good. */
void hl_withdraw(void);

/* After MPI_Init, which may change this process's rank, role and file name. */
void hl_become_rank(uint32_t rank, uint32_t rank_count);

#endif

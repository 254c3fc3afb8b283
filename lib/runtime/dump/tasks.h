/* What /proc says about the threads of this process. Call these inside an errand. */
#ifndef HL_RUNTIME_TASKS_H
#define HL_RUNTIME_TASKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Stores at most CAPACITY thread ids, in order of creation. Returns how many. */
size_t hl_list_tasks(int *tids, size_t capacity);

/* Whether the thread is gone, or only waits for the rest of its process to end. */
bool hl_task_has_ended(int tid);

/* All that it has read and written; 0 if the kernel does not count. */
uint64_t hl_task_io_bytes(int tid);

void hl_read_task_name(int tid, char *name, size_t size);

#endif

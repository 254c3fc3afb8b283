/* Each thread's record in the profile. Signal-safe.
 *
 * The first 1,024 threads get one at their start, later ones when they have something to record.
 * Threads without one, and all past 8,192 records, share a pooled record that has no timeline. */
#ifndef HL_RUNTIME_THREAD_RECORDS_H
#define HL_RUNTIME_THREAD_RECORDS_H

#include "runtime/threads.h"

/* For a new profile. */
void hl_thread_records_reset(void);

/* SELF is the calling thread. */
void hl_begin_thread_record(struct hl_thread *self);
void hl_end_thread_record(struct hl_thread *self);

/* The record to charge, made if need be; 0 if the profile is full. */
hl_ref hl_thread_record_of(struct hl_thread *thread);

/* Adds CPU time that a sample has shown to have passed. */
void hl_advance_thread_record(struct hl_thread *self, uint64_t cpu_ns);

/* Takes the CPU time and the name from the kernel. */
void hl_update_thread_record(struct hl_thread *self);

/* Likewise for every thread. Call it inside an errand. */
void hl_update_all_thread_records(void);

/* A name that then stays, whatever the kernel calls the thread. */
void hl_name_thread(struct hl_thread *self, const char *name);

#endif

/* Keeps the profile on disk while the program runs. Signal-safe.
 *
 * On a local filesystem the image is the file, mapped, so a kill loses nothing. Elsewhere a fault
 * on such a mapping could kill the job, so the image is memory, saved at growing intervals. Every
 * failure costs one warning and leaves the image in memory, to be saved if that becomes possible.
 */
#ifndef HL_RUNTIME_STORAGE_H
#define HL_RUNTIME_STORAGE_H

#include "runtime/output/names.h"

#include <stdint.h>

/* Starts afresh for a new profile, which has no file yet. */
void hl_storage_reset(void);

/* Gives the profile its file, unless that was tried before. No other thread may be recording: call
 * it before the second thread starts, and before the first sample is added. */
void hl_storage_attach(void);

/* Saves the profile if it is not mapped and its time has come. NOW is hl_now(). */
void hl_storage_save_if_due(uint64_t now);

/* Brings the file up to date, and gives its names. IS_LAST leaves a finished file, with a checksum
 * and no spare room, in place of a mapped one. Returns false if there is no file. */
bool hl_storage_save(bool is_last, struct hl_names *names);

/* Removes the file of a profile that has nothing to say. */
void hl_storage_discard(void);

/* Bracket a change of rank or of standing with these: the file then moves to its new name. */
void hl_storage_before_renaming(struct hl_names *old_names);
void hl_storage_rename(const struct hl_names *old_names);

/* If ADDRESS lies in the mapped file, which someone must have cut short, this puts memory in its
 * place so that the interrupted code can go on, and returns true. */
bool hl_storage_survive_fault(const void *address);

#endif

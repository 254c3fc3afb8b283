/* A run's result folder. Ranks that each have a `hotline run` of their own meet in it.
 *
 * They agree through the file .run in the folder. It holds the run's id, and grows by a byte for
 * each summary that was printed. Locks on it say who is still running: the kernel drops them when a
 * process dies, so nobody waits for the dead. Where a filesystem has no locks, each process takes
 * itself to be alone. */
#ifndef HL_LAUNCH_FOLDER_H
#define HL_LAUNCH_FOLDER_H

#include "base/error.h"
#include "settings/launcher.h"

#define HL_PAGE_NAME "hotline.html"

struct hl_folder {
    char *name; /* for the user */
    char *path; /* absolute */
    uint64_t run_id;
    bool claimed;    /* this process was the first of its run */
    bool disposable; /* it was made for this run */
    int control;
    char *signpost; /* a link that leads the job's other ranks here, or nullptr */
};

/* Joins the folder of JOB, whose id is not 0, and becomes present in it. It is WANTED, from which
 * an older run's files move to a subfolder; or, for nullptr, a new one named after PROGRAM. */
bool hl_folder_join(struct hl_folder *folder, const char *wanted, const char *program,
                    const struct hl_job *job, struct hl_error *error);

/* Ends this process's presence. */
void hl_folder_leave(const struct hl_folder *folder);
bool hl_folder_has_others(const struct hl_folder *folder);

/* One process at a time may report. This waits for its turn, which lasts until hl_folder_close. */
void hl_folder_await_turn(const struct hl_folder *folder);

uint64_t hl_folder_report_count(const struct hl_folder *folder);
void hl_folder_count_report(const struct hl_folder *folder);

/* Removes the folder, if it was made for this run and has nothing in it. */
void hl_folder_discard(const struct hl_folder *folder);

void hl_folder_close(struct hl_folder *folder);

#endif

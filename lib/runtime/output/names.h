/* Which files are this process's: no process overwrites the output of another in its run.
 * Holding a name means having one's profile under it. Call these inside an errand. */
#ifndef HL_RUNTIME_NAMES_H
#define HL_RUNTIME_NAMES_H

#include <limits.h>
#include <stdbool.h>

struct hl_names {
    bool is_plain;
    char text[PATH_MAX], profile[PATH_MAX];
};

/* Falls back to the default, with a warning, if OUT_PATTERN names something that a file must not
 * replace. Call it once, at the start. */
void hl_check_output_name(void);

/* Choice 0 is the plain name, 1 has .PID added, 2 has .PID.2, and so on. False if too long. */
bool hl_names_of_choice(unsigned choice, struct hl_names *names);

/* Renames the profile at FROM to the first name that it may take.
 * It replaces what a finished run left. After MPI_Init it moves another process of this run off the
 * plain name. Returns 0 or -errno. */
long hl_claim_name(const char *from, struct hl_names *names);

/* Finds where the profile lies now: another process may have moved it. Returns false if nowhere. */
bool hl_find_own_names(struct hl_names *names);

/* Whether the plain name is held by a process that we must leave it to. */
bool hl_plain_name_is_taken(void);

#endif

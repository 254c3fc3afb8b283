/* The profiles that a run has left in its folder. */
#ifndef HL_LAUNCH_PROFILES_H
#define HL_LAUNCH_PROFILES_H

#include "base/vector.h"
#include "format/profile.h"

struct hl_run_profile {
    char *path;
    struct hl_process_record process; /* zeroed if the file cannot be read */
};

typedef HL_VECTOR(struct hl_run_profile) hl_run_profiles;

/* Reads no more than the start of each. */
hl_run_profiles hl_find_run_profiles(const char *folder);
void hl_run_profiles_free(hl_run_profiles *profiles);

/* Zeroed if the file cannot be read. */
struct hl_process_record hl_peek_at_profile(const char *path);

#endif

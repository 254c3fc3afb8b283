/* `hotline run`: around a whole job, or as one of its ranks. */
#ifndef HL_LAUNCH_RUN_H
#define HL_LAUNCH_RUN_H

#include "base/error.h"
#include "launch/folder.h"
#include "launch/profiles.h"
#include "settings/settings.h"

struct hl_run_result {
    const struct hl_folder *folder;
    hl_run_profiles profiles; /* at least one */
    bool over;                /* if not, profiles without an ending may be in use on other nodes */
    bool wants_summary;       /* false if there has been one, and only the texts are due */
};

struct hl_run_request {
    char **command;
    const char *folder;          /* or nullptr for a new one */
    uint64_t stuck_after_ns;     /* or 0 */
    struct hl_settings settings; /* as they are in the environment */
    /* Called in one process of the job when that ends. */
    void (*report)(const struct hl_run_result *result, void *context);
    void *context;
};

/* Ends as the command ends. Returns, with false, only if the run cannot be prepared. */
bool hl_run(const struct hl_run_request *request, struct hl_error *error);

#endif

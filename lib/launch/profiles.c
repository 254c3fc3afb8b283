#include "launch/profiles.h"

#include "launch/names.h"

#include <fcntl.h>
#include <libiberty/libiberty.h>
#include <unistd.h>

struct hl_process_record hl_peek_at_profile(const char *path)
{
    struct hl_process_record process;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool read = file >= 0 &&
                pread(file, &process, sizeof process, sizeof(struct hl_header)) == sizeof process;

    if (file >= 0)
        close(file);
    return read && hl_tag_type(process.tag) == HL_RECORD_PROCESS ? process
                                                                 : (struct hl_process_record){};
}

hl_run_profiles hl_find_run_profiles(const char *folder)
{
    hl_names names = hl_names_in(folder, "pc_hits_*" HL_PROFILE_SUFFIX);
    hl_run_profiles profiles = {};

    HL_EACH(name, names) {
        struct hl_run_profile profile = {.path = concat(folder, "/", *name, nullptr)};
        profile.process = hl_peek_at_profile(profile.path);
        HL_PUSH(profiles, profile);
    }
    hl_names_free(&names);
    return profiles;
}

void hl_run_profiles_free(hl_run_profiles *profiles)
{
    HL_EACH(profile, *profiles)
        free(profile->path);
    free(profiles->at);
}

#include "tests/unit/scratch.h"

#include <ftw.h>
#include <libiberty/libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int enter_scratch_folder(void **state)
{
    char *folder = *state = concat(choose_tmpdir(), "hotline-test-XXXXXX", nullptr);

    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

int leave_scratch_folder(void **state)
{
    int result = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);

    free(*state);
    return result;
}

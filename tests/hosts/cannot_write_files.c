// A child gives up the right to grow any file, as if the disk were full, then works and exits.
// A profiler that cannot save the child's profile must not kill it, hang it or change its status.
// build: gcc -O2 -g $SRC -o $OUT
// exit: 0
// hot: parent_work
// says: hotline
// not: emulated (exec leaves the emulator)
#include "burn.h"
#include <sys/resource.h>
#include <sys/wait.h>

HOT void parent_work(void) { BURN(0.3); }
HOT void child_work(void) { BURN(0.1); }

int main(int argc, char **argv)
{
    char self[PATH_MAX];
    int status;

    if (argc > 1) {
        MUST(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));
        MUST(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}));
        child_work();
        return 42;
    }

    own_path(self, "");
    pid_t child = fork();
    if (child == 0) {
        execl(self, argv[0], "child", (char *)NULL);
        _exit(127);
    }
    CHECK(waitpid(child, &status, 0) == child, "waitpid failed: %m");
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 42, "the child ended with wait status %#x",
          status);
    parent_work();
    return ok();
}

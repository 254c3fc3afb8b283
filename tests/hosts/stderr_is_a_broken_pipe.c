// Starts itself with nobody reading stderr and with a bad setting, and again with 0, 1 and 2
// closed. A profiler's message must raise no SIGPIPE, and its files must not take a standard
// descriptor.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: unheard
// not: emulated (exec leaves the emulator)
#include "host.h"

static char self[PATH_MAX];

HOT void unheard(void) { WORK(); }

static int with_broken_pipe(void)
{
    int ends[2];

    signal(SIGPIPE, SIG_DFL);
    MUST(pipe(ends));
    MUST(close(ends[0]));
    dup2(ends[1], STDERR_FILENO);
    MUST(setenv("HOTLINE_HZ", "often", 1));
    MUST(setenv("VERBOSE", "1", 1));
    return execl(self, self, "broken", (char *)NULL);
}

static int with_nothing_open(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        MUST(close(fd));
    MUST(setenv("VERBOSE", "1", 1));
    return execl(self, self, "closed", (char *)NULL);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        unheard();
        return !strcmp(argv[1], "closed") && open("/dev/null", O_RDONLY) != 0 ? 1 : 8;
    }
    own_path(self, "");
    expect_ending(start_child(with_broken_pipe), 8);
    expect_ending(start_child(with_nothing_open), 8);
    return ok();
}

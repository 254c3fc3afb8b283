// Starts children through vfork, posix_spawn, system and popen, with SIGPROF ignored and blocked.
// A profiler must hand that state down, and keep the parent's profile out of a vfork child's hands.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: before_spawning after_spawning
// not: emulated (exec leaves the emulator)
#include "host.h"
#include <spawn.h>

static char self[PATH_MAX];
static char *arguments[] = {self, "child", NULL};

HOT void before_spawning(void) { WORK(); }
HOT void after_spawning(void) { WORK(); }

static int check_inheritance(void)
{
    CHECK(signal(SIGPROF, SIG_IGN) == SIG_IGN, "a child does not ignore SIGPROF");
    CHECK(signal(SIGUSR1, SIG_IGN) == SIG_IGN, "a child does not ignore SIGUSR1");
    CHECK(signal(SIGUSR2, SIG_IGN) == SIG_DFL, "a child ignores SIGUSR2");
    CHECK(is_blocked(SIGPROF), "a child does not block SIGPROF");
    return 5;
}

// The child changes its own signal actions first, as shells and Python's subprocess do.
static pid_t by_vfork(const char *path)
{
    pid_t child = vfork();
    if (child == 0) {
        signal(SIGTERM, SIG_DFL);
        execv(path, arguments);
        _exit(127);
    }
    return child;
}

static void on_term(int sig) { (void)sig; }

int main(int argc, char **argv)
{
    char line[8] = "";
    pid_t child;

    if (argc > 1)
        return check_inheritance();
    (void)argv;
    own_path(self, "");
    before_spawning();
    handle(SIGPROF, SIG_IGN, 0);
    handle(SIGUSR1, SIG_IGN, 0);
    handle(SIGTERM, on_term, 0);
    mask_all(SIG_BLOCK);

    expect_ending(by_vfork(self), 5);
    expect_ending(by_vfork("/no/such/program"), 127);
    CHECK(signal(SIGTERM, SIG_DFL) == on_term, "a vfork child changed its parent's action");
    MUST(posix_spawn(&child, self, NULL, NULL, arguments, environ));
    expect_ending(child, 5);
    MUST(posix_spawn(&child, self, NULL, NULL, arguments, (char *[]){NULL}));
    expect_ending(child, 5);

    mask_all(SIG_UNBLOCK);
    CHECK(system("kill -PROF $$; exit 6") == 6 << 8, "system gave the wrong status");
    FILE *pipe = popen("kill -PROF $$; echo piped", "r");
    CHECK(pipe && fgets(line, sizeof line, pipe) && !strcmp(line, "piped\n"), "popen gave %s",
          line);
    MUST(pclose(pipe));
    after_spawning();
    return ok();
}

// Adopts orphans, and treats any SIGCHLD as an error, up to its last instant; a child ignores
// SIGCHLD. A profiler's helper processes must be invisible, and must not need that signal.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: under_watch ignoring_children
// says: blocked time is not sampled
#include "host.h"
#include <sys/prctl.h>

HOT void under_watch(void) { WORK(); }

HOT int ignoring_children(void)
{
    signal(SIGCHLD, SIG_IGN);
    WORK();
    return 0;
}

static void complain(int sig) { CHECK(0, "signal %d came from an unknown child", sig); }

int main(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    expect_ending(start_child(ignoring_children), 0);
    CHECK(waitpid(-1, NULL, WNOHANG | __WALL) == -1, "an orphan was left behind");
    handle(SIGCHLD, complain, 0);
    under_watch();
    execl("/no/such/program", "none", (char *)NULL);
    CHECK(waitpid(-1, NULL, WNOHANG | __WALL) == -1, "a failed exec left a child");
    return ok();
}

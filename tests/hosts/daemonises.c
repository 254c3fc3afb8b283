// Becomes a daemon, which forks, leaves its folder and session, and ends the parent inside libc.
// A profiler must save the parent's work, and follow the child.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: in_the_foreground as_a_daemon
#include "host.h"
#include <sys/stat.h>

HOT void in_the_foreground(void) { WORK(); }
HOT void as_a_daemon(void) { WORK(); }

int main(void)
{
    int out = dup(STDOUT_FILENO);

    in_the_foreground();
    MUST(daemon(0, 0));
    umask(0777);
    as_a_daemon();
    return write(out, "ok\n", 3) != 3;
}

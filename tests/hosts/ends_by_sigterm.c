// Catches SIGTERM, restores the previous action and raises it again, as a job does at its time
// limit. A profiler must save its samples and let the process die of that signal.
// build: gcc -O2 -g $SRC -o $OUT
// exit: 143
// hot: before_sigterm
#include "burn.h"
#include <signal.h>

static struct sigaction previous;

HOT void before_sigterm(void) { BURN(0.4); }

static void on_term(int sig)
{
    if (write(STDOUT_FILENO, "ok\n", 3) != 3)
        _exit(1);
    sigaction(sig, &previous, NULL);
    raise(sig);
}

int main(void)
{
    MUST(sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_term}, &previous));
    CHECK(previous.sa_handler == SIG_DFL, "SIGTERM was not at its default");
    before_sigterm();
    MUST(kill(getpid(), SIGTERM));
    sleep(2);
    CHECK(0, "the process outlived SIGTERM");
}

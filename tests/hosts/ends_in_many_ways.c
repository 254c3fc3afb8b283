// Its children end by quick_exit, by exit inside a small signal stack, and by uncaught signals.
// A profiler must leave each one's text, and each one's status.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: before_quick_exit before_exit_in_handler before_sigint before_sighup before_sigpipe
#include "host.h"

HOT int before_quick_exit(void)
{
    WORK();
    quick_exit(11);
}

static void leave(int sig) { _Exit(sig); }

HOT int before_exit_in_handler(void)
{
    size_t size = 16384, guard = sysconf(_SC_PAGESIZE);
    char *area = map_pages(guard + size, PROT_READ | PROT_WRITE);

    MUST(mprotect(area, guard, PROT_NONE));
    MUST(sigaltstack(&(stack_t){.ss_sp = area + guard, .ss_size = size}, NULL));
    handle(SIGTERM, leave, SA_ONSTACK);
    WORK();
    return raise(SIGTERM);
}

HOT int before_sigint(void)
{
    signal(SIGINT, SIG_DFL); // a shell's background jobs start with it ignored
    WORK();
    return raise(SIGINT);
}

HOT int before_sighup(void)
{
    signal(SIGHUP, SIG_DFL);
    WORK();
    return kill(getpid(), SIGHUP);
}

HOT int before_sigpipe(void)
{
    int ends[2];

    signal(SIGPIPE, SIG_DFL);
    MUST(pipe(ends));
    MUST(close(ends[0]));
    WORK();
    return (int)write(ends[1], "x", 1);
}

int main(void)
{
    expect_ending(start_child(before_quick_exit), 11);
    expect_ending(start_child(before_exit_in_handler), SIGTERM);
    expect_ending(start_child(before_sigint), -SIGINT);
    expect_ending(start_child(before_sighup), -SIGHUP);
    expect_ending(start_child(before_sigpipe), -SIGPIPE);
    return ok();
}

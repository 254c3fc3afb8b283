// Blocks every signal and takes them from a signalfd, then in a thread that sits in sigwait.
// A profiler's signals must reach neither, and the program's own must all arrive.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: between_reads
#include "host.h"
#include <sys/signalfd.h>

static const int sent[] = {SIGUSR1, SIGUSR2, SIGINT, SIGTERM};
enum { COUNT = sizeof sent / sizeof *sent };
static sigset_t all;

HOT void between_reads(void) { BURN(0.02); }

static void *wait_for(void *expected)
{
    int sig;

    MUST(sigwait(&all, &sig));
    CHECK(sig == *(const int *)expected, "sigwait gave signal %d", sig);
    return NULL;
}

int main(void)
{
    struct signalfd_siginfo info;

    sigfillset(&all);
    mask_all(SIG_BLOCK);
    int fd = signalfd(-1, &all, SFD_NONBLOCK);
    for (int i = 0; i < COUNT; i++) {
        between_reads();
        CHECK(read(fd, &info, sizeof info) < 0, "signalfd gave signal %u", info.ssi_signo);
        MUST(kill(getpid(), sent[i]));
        CHECK(read(fd, &info, sizeof info) > 0 && (int)info.ssi_signo == sent[i],
              "signal %d was lost", sent[i]);

        pthread_t thread = start_thread(wait_for, (void *)&sent[i]);
        between_reads();
        MUST(kill(getpid(), sent[i]));
        join(thread);
    }
    return ok();
}

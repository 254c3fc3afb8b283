// Blocks in large transfers, in a socket with a timeout, and in waits that only its own signal
// ends. A profiler must cut none of them short, and must not hide the program's own interruptions.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: between_transfers
#include "host.h"
#include <sys/socket.h>
#include <sys/time.h>

enum { SIZE = 1 << 20, PAUSE_US = 30000 };

static char sent[SIZE], received[SIZE];
static int ends[2];
static volatile sig_atomic_t rang;

HOT void between_transfers(void) { WORK(); }

static void *write_in_halves(void *arg)
{
    for (int i = 0; i < 2; i++) {
        CHECK(write(ends[1], sent, SIZE / 2) == SIZE / 2, "a write was cut short");
        usleep(PAUSE_US);
    }
    return arg;
}

static void ring(int sig) { rang = sig; }

static void set_alarm(void)
{
    rang = 0;
    MUST(setitimer(ITIMER_REAL, &(struct itimerval){{0, PAUSE_US}, {0, PAUSE_US}}, NULL));
}

int main(void)
{
    sigset_t none;

    MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    pthread_t writer = start_thread(write_in_halves, NULL);
    between_transfers();
    CHECK(recv(ends[0], received, SIZE, MSG_WAITALL) == SIZE, "recv was cut short");
    join(writer);

    handle(SIGALRM, ring, 0);
    set_alarm();
    CHECK(read(ends[0], received, 1) == -1 && errno == EINTR && rang, "read missed the alarm");
    set_alarm();
    CHECK(pause() == -1 && rang, "pause ended early");
    set_alarm();
    sigemptyset(&none);
    CHECK(sigsuspend(&none) == -1 && rang, "sigsuspend ended early");
    set_alarm();
    CHECK(sleep(100) > 50 && rang, "sleep missed the alarm");
    MUST(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL));

    struct timeval limit = {0, PAUSE_US};
    MUST(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit));
    CHECK(read(ends[0], received, 1) == -1 && errno == EAGAIN, "the timeout gave: %m");
    return ok();
}

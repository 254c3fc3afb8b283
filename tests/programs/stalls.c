// Stays in the state that its argument names, and prints "ready" on getting there. The states that
// can end do so on SIGHUP, and then print "ok" if nothing was disturbed.
// The comments in capitals mark lines that tests expect to be named.
#include "burn.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/select.h>
#include <sys/syscall.h>

enum { CROWD = 500, BUSY_CROWD = 40 };

static volatile sig_atomic_t released, own_signals;
static volatile double result;
static int release_pipe[2];
static pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_rwlock_t shared_lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;

static void release(int signal)
{
    (void)signal;
    released = 1;
    close(release_pipe[1]);
}

static void ready(void)
{
    puts("ready");
    fflush(stdout);
}

static pthread_t start(void *(*run)(void *), intptr_t argument)
{
    pthread_t thread;

    MUST(pthread_create(&thread, NULL, run, (void *)argument));
    return thread;
}

static HOT void *wait_for_flag(void *unused)
{
    // clang-format off
    while (!released) {} // SPINS
    // clang-format on
    return unused;
}

static HOT void *wait_for_pipe(void *unused)
{
    char byte;

    CHECK(read(release_pipe[0], &byte, 1) == 0, "read failed with errno %d", errno); // READS
    return unused;
}

static HOT void spin(void)
{
    ready();
    wait_for_flag(NULL); // CALLS_SPIN
    CHECK(released, "left the loop early");
}

static HOT void count_for_ever(void)
{
    ready();
    for (volatile unsigned long count = 0;; count++) {
    }
}

static HOT void compute(void)
{
    volatile double sum = 0;

    ready();
    for (long i = 1; !released; i++)
        sum += 1.0 / (double)i;
}

// Newton's method, long after it has converged.
static HOT void iterate(void)
{
    ready();
    for (double x = 2; !released;) {
        x -= (exp(x) + sin(x) - 3) / (exp(x) + cos(x));
        result = x;
    }
}

static HOT void copy(void)
{
    static char block[1 << 16];
    int zeros = open("/dev/zero", O_RDONLY);

    ready();
    while (!released && read(zeros, block, sizeof block) > 0)
        continue;
}

static HOT void await_file(void)
{
    ready();
    while (!released && access("never_made", F_OK) != 0)
        usleep(1000);
}

static HOT void allocate(void)
{
    enum { SLOTS = 256 };
    unsigned char *blocks[SLOTS] = {0};

    ready();
    for (unsigned i = 0; !released; i++) {
        unsigned slot = i * 7 % SLOTS;
        CHECK(!blocks[slot] || *blocks[slot] == slot, "a block was overwritten");
        free(blocks[slot]);
        blocks[slot] = malloc(2000 + i % 5000);
        *blocks[slot] = (unsigned char)slot;
    }
    for (unsigned slot = 0; slot < SLOTS; slot++)
        free(blocks[slot]);
}

static HOT void block(void)
{
    ready();
    wait_for_pipe(NULL);
}

static HOT void doze(void)
{
    ready();
    for (volatile long naps = 0; !released; naps++)
        usleep(2000);
}

static HOT void nap_in_every_way(void)
{
    enum { NAP_MS = 100 };

    ready();
    for (int way = 0; !released; way++) {
        long long start = clock_ns(CLOCK_MONOTONIC);
        int status = way % 4 == 0   ? nanosleep(&(struct timespec){0, NAP_MS * 1000000L}, NULL)
                     : way % 4 == 1 ? poll(NULL, 0, NAP_MS)
                     : way % 4 == 2 ? usleep(NAP_MS * 1000)
                                    : select(0, 0, 0, 0, &(struct timeval){0, NAP_MS * 1000L});
        CHECK(released || (status == 0 && clock_ns(CLOCK_MONOTONIC) - start >= NAP_MS * 1000000L),
              "nap %d was cut short", way);
    }
}

// No wrapper can resume this one.
static HOT void *poll_by_system_call(void *unused)
{
    struct pollfd end = {.fd = release_pipe[0], .events = POLLIN};
    sigset_t hangup;

    sigemptyset(&hangup);
    sigaddset(&hangup, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &hangup, NULL);
    CHECK(syscall(SYS_ppoll, &end, 1, NULL, NULL, 0) == 1, "the poll was cut short"); // POLLS
    return unused;
}

static void raw_poll(void)
{
    pthread_t poller = start(poll_by_system_call, 0);

    spin();
    pthread_join(poller, NULL);
}

static HOT void *take_both_locks(void *first)
{
    pthread_mutex_lock(&locks[(intptr_t)first]);
    pthread_barrier_wait(&barrier);
    pthread_mutex_lock(&locks[!first]); // SECOND_LOCK
    pthread_barrier_wait(&barrier);
    return NULL;
}

static void start_lock_cycle(pthread_t *last)
{
    pthread_barrier_init(&barrier, NULL, 3);
    start(take_both_locks, 0);
    *last = start(take_both_locks, 1);
    pthread_barrier_wait(&barrier);
}

static HOT void lock_cycle(void)
{
    pthread_t last;

    start_lock_cycle(&last);
    ready();
    MUST(pthread_join(last, NULL)); // JOINS
}

static void lock_cycle_beside_work(void)
{
    pthread_t last;

    start_lock_cycle(&last);
    compute();
}

static HOT void *write_then_lock(void *unused)
{
    pthread_rwlock_wrlock(&shared_lock);
    pthread_barrier_wait(&barrier);
    MUST(pthread_mutex_lock(&locks[0]));
    return unused;
}

static HOT void rwlock_cycle(void)
{
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_mutex_lock(&locks[0]);
    start(write_then_lock, 0);
    pthread_barrier_wait(&barrier);
    ready();
    MUST(pthread_rwlock_rdlock(&shared_lock));
}

static HOT void *take_lock(void *unused)
{
    MUST(pthread_mutex_lock(&locks[0]));
    return unused;
}

static void lock_twice(void)
{
    take_lock(NULL);
    ready();
    take_lock(NULL);
}

static void abandon_lock(void)
{
    pthread_join(start(take_lock, 0), NULL);
    ready();
    take_lock(NULL);
}

static void gather(void *(*run)(void *), int count)
{
    static pthread_t threads[CROWD];

    for (int i = 0; i < count; i++)
        threads[i] = start(run, 0);
    block();
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void crowd(void)
{
    gather(wait_for_pipe, CROWD);
}

static void *spin_together(void *unused)
{
    pthread_barrier_wait(&barrier);
    return wait_for_flag(unused);
}

static void busy_crowd(void)
{
    pthread_barrier_init(&barrier, NULL, BUSY_CROWD);
    gather(spin_together, BUSY_CROWD);
}

static void *spin_deafly(void *unused)
{
    uint64_t every_signal = UINT64_MAX;

    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &every_signal, NULL, sizeof every_signal);
    ready();
    return wait_for_flag(unused);
}

static void deaf(void)
{
    pthread_join(start(spin_deafly, 0), NULL);
}

static void *spin_when_alone(void *main_thread)
{
    pthread_join((pthread_t)main_thread, NULL);
    spin();
    exit(ok());
}

static void lose_main_thread(void)
{
    start(spin_when_alone, (intptr_t)pthread_self());
    pthread_exit(NULL);
}

static void count_own_signal(int signal)
{
    (void)signal;
    own_signals++;
}

static void own_handler(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_own_signal}, NULL);
    spin();
    CHECK(own_signals == 1, "the handler ran %d times", (int)own_signals);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*enter)(void);
    } states[] = {
        {"spin", spin},
        {"count_for_ever", count_for_ever},
        {"compute", compute},
        {"iterate", iterate},
        {"copy", copy},
        {"await_file", await_file},
        {"allocate", allocate},
        {"block", block},
        {"doze", doze},
        {"nap", nap_in_every_way},
        {"raw_poll", raw_poll},
        {"lock_cycle", lock_cycle},
        {"lock_cycle_beside_work", lock_cycle_beside_work},
        {"rwlock_cycle", rwlock_cycle},
        {"lock_twice", lock_twice},
        {"abandon_lock", abandon_lock},
        {"crowd", crowd},
        {"busy_crowd", busy_crowd},
        {"deaf", deaf},
        {"lose_main_thread", lose_main_thread},
        {"own_handler", own_handler},
    };

    alarm(100); // in case the test is killed
    MUST(pipe(release_pipe));
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = release, .sa_flags = SA_RESTART}, NULL);
    for (size_t i = 0; argc == 2 && i < sizeof states / sizeof *states; i++)
        if (strcmp(argv[1], states[i].name) == 0) {
            states[i].enter();
            return ok();
        }
    return 2;
}

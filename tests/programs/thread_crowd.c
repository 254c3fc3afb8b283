// usage: thread_crowd THREADS ROUNDS MILLISECONDS
// In each round, all the threads are alive at once, and each works for that long. Prints the
// seconds from a thread's creation to its joining, on average, and the peak resident size in bytes.
#include "burn.h"
#include <pthread.h>

static pthread_barrier_t all_alive;
static double work_s;

HOT void *crowd_member(void *arg)
{
    if (work_s > 0)
        BURN(work_s);
    pthread_barrier_wait(&all_alive);
    return arg;
}

// getrusage would give the peak of whatever process started this one, if that was higher.
static long peak_bytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    char line[200];
    long kib = 0;

    while (fgets(line, sizeof line, status) && sscanf(line, "VmHWM: %ld", &kib) != 1)
        continue;
    fclose(status);
    return kib * 1024;
}

int main(int argc, char **argv)
{
    CHECK(argc == 4, "wrong usage");
    int count = atoi(argv[1]), rounds = atoi(argv[2]);
    pthread_t threads[count];

    work_s = atof(argv[3]) / 1000;
    MUST(pthread_barrier_init(&all_alive, NULL, count));
    long long start = clock_ns(CLOCK_MONOTONIC);
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < count; i++)
            MUST(pthread_create(&threads[i], NULL, crowd_member, NULL));
        for (int i = 0; i < count; i++)
            MUST(pthread_join(threads[i], NULL));
    }
    double seconds = (double)(clock_ns(CLOCK_MONOTONIC) - start) / 1e9;
    printf("%.9f %ld\n", seconds / count / rounds, peak_bytes());
    return 0;
}

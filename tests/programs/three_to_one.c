// Spends CPU time 3:1 in two functions, on two threads, and prints its own total in seconds.
// It is valid C and C++. The optional argument is the smaller share, in seconds.
#include "burn.h"
#include <pthread.h>
#include <sys/resource.h>

static double unit = 0.05;

HOT void *lighter(void *unused)
{
    BURN(unit); // LIGHTER
    return unused;
}

HOT void heavier(void)
{
    BURN(3 * unit); // HEAVIER
}

int main(int argc, char **argv)
{
    struct rusage usage;
    pthread_t thread;

    if (argc > 1)
        unit = atof(argv[1]);
    MUST(pthread_create(&thread, NULL, lighter, NULL));
    MUST(pthread_join(thread, NULL));
    heavier();
    MUST(getrusage(RUSAGE_SELF, &usage));
    printf("%.6f\n", usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
                         (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
    return 0;
}

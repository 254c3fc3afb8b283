// usage: repeat COUNT [NAME=VALUE]... PROGRAM [ARGUMENT]...
// Prints the mean seconds from a program's launch to its end. Only the program gets the variables.
#include "burn.h"
#include <spawn.h>
#include <sys/wait.h>

int main(int argc, char **argv)
{
    int count = argc > 2 ? atoi(argv[1]) : 0, status;
    char **command = argv + 2;

    CHECK(count > 0, "wrong usage");
    while (strchr(*command, '='))
        putenv(*command++);
    long long start = clock_ns(CLOCK_MONOTONIC);
    for (int i = 0; i < count; i++) {
        pid_t child;
        MUST(posix_spawnp(&child, *command, NULL, NULL, command, environ));
        CHECK(waitpid(child, &status, 0) == child && status == 0, "%s failed", *command);
    }
    printf("%.9f\n", (double)(clock_ns(CLOCK_MONOTONIC) - start) / 1e9 / count);
    return 0;
}

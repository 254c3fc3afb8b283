// Works for a moment, then does what its arguments say, in order:
//   fork    a child that works     idle   a child that ends at once
//   exec    itself, with the remaining arguments
#include "burn.h"
#include <sys/wait.h>

HOT void own_work(void)
{
    BURN(0.06);
}
HOT void child_work(void)
{
    BURN(0.06);
}

int main(int argc, char **argv)
{
    printf("%d\n", getpid());
    fflush(stdout);
    own_work();
    usleep(30000);
    for (int i = 1; i < argc; i++) {
        if (!strcmp(argv[i], "exec")) {
            argv[i] = argv[0];
            execvp(argv[0], argv + i);
        }
        pid_t child = fork();
        if (child == 0 && !strcmp(argv[i], "fork")) {
            child_work();
            usleep(100000);
        }
        if (child == 0)
            exit(0);
        CHECK(waitpid(child, NULL, 0) == child, "waitpid failed: %m");
        printf("%d\n", child);
        fflush(stdout);
    }
    return 0;
}

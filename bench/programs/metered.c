// Stands in for the hotline command, which is $METERED. It appends the command's pid to the file
// `pids`, and then its CPU seconds to `seconds`.
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void append(const char *path, double figure)
{
    FILE *file = fopen(path, "a");

    if (file) {
        fprintf(file, "%.9g\n", figure);
        fclose(file);
    }
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    const char *command = getenv("METERED");
    struct rusage usage;
    int status;

    if (argc < 2 || !command)
        return 2;
    pid_t pid = vfork();
    if (pid == 0) {
        execv(command, argv);
        _exit(1);
    }
    append("pids", pid);
    if (wait4(pid, &status, 0, &usage) != pid)
        return 1;
    append("seconds", seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
    return status != 0;
}
